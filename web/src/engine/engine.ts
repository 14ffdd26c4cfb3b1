import { signal } from "@preact/signals";
import contract from "@spec/contract.json";
import { type Remote, transfer } from "comlink";
import type { ExtraSeries, Prices } from "../prices/prices";
import { type Card, readBundle, type ReadFile } from "./bundle";
import type { Backend } from "./choice";
import type { Engine } from "./engine.worker";
import { inWorker } from "../support/inWorker";
import { checkLength, logBars, type WindowEnd, windows, withHolidays } from "../forecasts/windows";

/** A long job goes to the worker in batches that grow until one takes this long, so that a short one can cut in. */
const BATCH_MS = 25;
const FIRST_BATCH = 32;

export interface Model {
  id: number;
  name: string;
  card: Card;
  extras: ExtraSeries[];
}

/** One model's forecasts for one symbol, made at the close of each row in `origins`. */
export interface Forecast {
  model: Model;
  prices: Prices;
  origins: number[];
  /** (origins, days ahead, levels) as log returns, or (origins, 1, 3) odds from a classifier. */
  values: Float32Array;
}

/** The back end of the latest result. */
export const backend = signal<Backend | undefined>(undefined);

const ask = inWorker<Engine>(
  () => new Worker(new URL("./engine.worker.ts", import.meta.url), { type: "module" }),
);
const start = (engine: Remote<Engine>) => engine.start(location.search);
ask(start).catch(() => undefined); // Loading a model tries again, and reports a failure.
let lastId = 0;

/** Load a bundle, and check that it gives Python's results on this device. */
export async function loadModel(name: string, read: ReadFile, extras: ExtraSeries[] = []): Promise<Model> {
  const bundle = await readBundle(read);
  const id = ++lastId;
  backend.value = await ask((engine) => start(engine).then(() => engine.load(id, bundle)));
  return { id, name, card: bundle.card, extras };
}

export const disposeModel = (model: Model): Promise<void> => ask((engine) => engine.unload(model.id));

function checkForecastable(model: Model, prices: Prices, origin = prices.days.length - 1): void {
  checkLength(prices, origin + 1);
  if (model.extras.length !== model.card.extras.length) {
    throw new Error(`This model also needs ${model.card.extras.join(", ")}, which this site doesn't have.`);
  }
}

async function predict({ id, card }: Model, ends: WindowEnd[]): Promise<Float32Array> {
  // WebGL compiles its programs anew for each batch size, so it gets only two: that of the test vectors is one.
  const sizes = backend.value === "webgl" ? [card.test_vectors.input_shape[0], FIRST_BATCH] : [];
  const size = sizes.find((fixed) => fixed >= ends.length) ?? ends.length;
  const bars = windows(
    Array.from({ length: size }, (_, i) => ends[i] ?? ends[0]),
    card.window,
  );
  const shape = [size, ends[0][0].length, card.window];
  const result = await ask((engine) => engine.predict(id, transfer(bars, [bars.buffer]), shape));
  backend.value = result.backend;
  return result.values;
}

/** Forecast many symbols in shared batches. `origins` are rows in rising order: by default, the last. */
export async function forecastMany(
  model: Model,
  jobs: { prices: Prices; origins?: number[] }[],
  signal?: AbortSignal,
): Promise<Forecast[]> {
  const wanted = jobs.map(({ prices, origins = [prices.days.length - 1] }) => ({ prices, origins }));
  const ends = wanted.flatMap(({ prices, origins }) => {
    checkForecastable(model, prices, origins[0]);
    const rows = logBars(prices, model.extras);
    const [bars, places] = model.card.holidays ? withHolidays(rows, prices.days) : [rows];
    return origins.map((origin): WindowEnd => [bars, places?.[origin] ?? origin]);
  });
  const [, days, levels] = model.card.test_vectors.output_shape;
  const width = days * levels;
  const values = new Float32Array(ends.length * width);
  for (let done = 0, size = FIRST_BATCH; done < ends.length;) {
    signal?.throwIfAborted();
    const batch = ends.slice(done, done + size);
    const started = performance.now();
    values.set((await predict(model, batch)).subarray(0, batch.length * width), done * width);
    done += batch.length;
    if (backend.value !== "webgl" && performance.now() - started < BATCH_MS) size = Math.min(2 * size, 256);
  }
  if (!values.every(Number.isFinite)) throw new Error("The model gave no usable forecast for these prices.");
  let next = 0;
  return wanted.map((job) => ({
    model,
    ...job,
    values: values.subarray(next, (next += job.origins.length * width)),
  }));
}

export async function forecast(model: Model, prices: Prices, origins?: number[], signal?: AbortSignal) {
  return (await forecastMany(model, [{ prices, origins }], signal))[0];
}

/** The log-return quantiles `horizon` days after the forecast's `index`-th origin. Not for a classifier. */
export function quantilesAt({ values }: Forecast, horizon: number, index = 0): number[] {
  const start = (index * contract.defaultHorizon + horizon - 1) * contract.levels.length;
  return Array.from(values.subarray(start, start + contract.levels.length));
}
