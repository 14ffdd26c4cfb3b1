import { asTrained, requireCurrent } from "../forecasts/extras";
import { featureSeries } from "../forecasts/featureColumns";
import { atCommonLevels, type ModelOutputs } from "../forecasts/forecast";
import { type Fill, inputsOf } from "../forecasts/inputs";
import { sizeOf } from "../forecasts/signature";
import { checkLength } from "../forecasts/windows";
import type { ExtraSeries, Prices } from "../prices/prices";
import { readBundle, type ReadFile } from "./bundle";
import type { Card } from "./card";
import { FULL_BATCH, goesToGpu, noteJob, place, remove, runBatch } from "./scheduler";

export { backend } from "./backendChoice";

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
export interface Forecast extends ModelOutputs {
  model: Model;
  prices: Prices;
  values: Float32Array;
}

/** One row of one symbol, with the means to make its inputs. */
type Example = [fills: Fill[], origin: number];

/** Load a bundle, and check that it gives Python's results on this device. */
export async function loadModel(name: string, read: ReadFile, extras: ExtraSeries[] = []): Promise<Model> {
  const bundle = await readBundle(read);
  return { id: await place(bundle), name, card: bundle.card, extras };
}

export const disposeModel = (model: Model): Promise<void> => remove(model.id);

function examplesFor({ card, extras }: Model, prices: Prices, origins: number[]): Example[] {
  checkLength(prices, (origins[0] ?? prices.days.length - 1) + 1);
  const series = asTrained(card, extras);
  if (!origins.length) return [];
  const last = origins[origins.length - 1];
  requireCurrent(prices, series, last);
  series.push(...featureSeries(prices, card.features ?? [], last));
  const fills = inputsOf(prices, card.inputs, series, origins[0]);
  return origins.map((origin) => [fills, origin]);
}

/** The card's outputs in their order, which may run on past the examples. */
function predict({ id, card }: Model, examples: Example[]): Promise<Float32Array[]> {
  return runBatch(id, examples.length, (size) =>
    Object.values(card.inputs).map((shape, input) => {
      const width = sizeOf(shape);
      const batch = new Float32Array(size * width);
      examples.forEach(([fills, origin], i) =>
        fills[input](origin, batch.subarray(i * width, (i + 1) * width)),
      );
      return batch;
    }),
  );
}

/** Forecast many symbols in shared batches. `origins` are rows in rising order: by default, the last. */
export async function forecastMany(
  model: Model,
  jobs: { prices: Prices; origins?: number[] }[],
  signal?: AbortSignal,
): Promise<Forecast[]> {
  const wanted = jobs.map(({ prices, origins = [prices.days.length - 1] }) => ({ prices, origins }));
  const examples = wanted.flatMap(({ prices, origins }) => examplesFor(model, prices, origins));
  const { output, horizons, levels } = model.card;
  const outputs = Object.entries(model.card.outputs).map(([name, shape]) => {
    const width = sizeOf(shape);
    return { name, width, values: new Float32Array(examples.length * width) };
  });
  for (let done = 0, size = FIRST_BATCH; done < examples.length;) {
    signal?.throwIfAborted();
    const batch = examples.slice(done, done + (goesToGpu(model.id, FULL_BATCH) ? FULL_BATCH : size));
    const started = performance.now();
    const results = await predict(model, batch);
    outputs.forEach(({ width, values }, i) =>
      values.set(results[i].subarray(0, batch.length * width), done * width),
    );
    done += batch.length;
    if (performance.now() - started < BATCH_MS) size = Math.min(2 * size, FULL_BATCH);
  }
  noteJob(model.id, examples.length);
  if (!outputs.every(({ values }) => values.every(Number.isFinite))) {
    throw new Error("The model gave no usable forecast for these prices.");
  }
  let stop = 0;
  return wanted.map((job) => {
    const start = stop;
    stop += job.origins.length;
    const own = Object.fromEntries(
      outputs.map(({ name, width, values }) => [name, values.subarray(start * width, stop * width)]),
    );
    const values = output === "odds" ? own.odds : atCommonLevels(own.quantiles, levels);
    return { model, ...job, output, horizons, values, sigmas: own.spreads, multipliers: own.surges };
  });
}

export async function forecast(model: Model, prices: Prices, origins?: number[], signal?: AbortSignal) {
  return (await forecastMany(model, [{ prices, origins }], signal))[0];
}
