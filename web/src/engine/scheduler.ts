/** Sends each batch to the back end that suits it, and to the next if that one goes wrong. */
import { type Remote, transfer } from "comlink";
import type { Bundle } from "./bundle";
import { examplesOf } from "./card";
import {
  type Backend,
  backend,
  backendOrder,
  choice,
  giveUpGpu,
  gpuPreparer,
  inWorkers,
} from "./backendChoice";
import type { Engine } from "./engine.worker";

export const FULL_BATCH = 128;
/** Most visits ask for one track record, and are over before a GPU would repay its preparation. */
const LONG_JOBS_BEFORE_GPU = 2;

interface LoadedModel {
  id: number;
  bundle: Bundle;
  loads: Map<Backend, Promise<void>>;
  failed: Set<Backend>;
  longJobs: number;
  /** By padded size, in milliseconds: a rehearsed batch on WebGL, and an example at best on the others. */
  gpuBatch: Map<number, number>;
  processorExample: Map<number, number>;
  prepareGpu(): Promise<void>;
}

const loaded = new Map<number, LoadedModel>();
let lastId = 0;

const ask = inWorkers<Engine>(
  () => new Worker(new URL("./engine.worker.ts", import.meta.url), { type: "module" }),
);
choice.subscribe((next) => next === "webgl" && loaded.forEach((model) => void model.prepareGpu()));

/** Start the first back end's worker now, while a model downloads. Loading the model reports any failure. */
export function startEngine(): void {
  ask(backendOrder(false)[0], async () => undefined).catch(() => undefined);
}

/** WebGL gets only two sizes of batch, since a rare operation links a shader for each. */
const paddedSizes = ({ bundle }: LoadedModel) => [examplesOf(bundle.card), FULL_BATCH];
const paddedSize = (model: LoadedModel, count: number) =>
  paddedSizes(model).find((size) => size >= count) ?? count;

function orderFor(model: LoadedModel, count: number): Backend[] {
  const size = paddedSize(model, count);
  const onProcessor = choice.peek() === "webgl" ? Infinity : count * (model.processorExample.get(size) ?? 0);
  const suitsGpu = (model.gpuBatch.get(size) ?? NaN) <= onProcessor;
  return backendOrder(suitsGpu).filter((each) => !model.failed.has(each));
}

/** Do `work` on a back end, once the model has given Python's results there. */
function runOn<T>(on: Backend, model: LoadedModel, work: (engine: Remote<Engine>) => Promise<T>): Promise<T> {
  const { id, bundle, loads } = model;
  return ask(on, async (engine) => {
    if (!loads.has(on)) loads.set(on, engine.load(id, bundle));
    await loads.get(on);
    return work(engine);
  });
}

async function unload(on: Backend, { id, loads }: LoadedModel): Promise<void> {
  if (loads.delete(on)) await ask(on, (engine) => engine.unload(id)).catch(() => undefined);
}

async function runOnBest<T>(
  model: LoadedModel,
  count: number,
  work: (engine: Remote<Engine>, on: Backend) => Promise<T>,
): Promise<T> {
  let reason = "no back end starts";
  for (const on of orderFor(model, count)) {
    try {
      const result = await runOn(on, model, (engine) => work(engine, on));
      backend.value = on;
      return result;
    } catch (error) {
      if (!loaded.has(model.id)) throw error;
      reason = (error instanceof Error ? error.message : String(error)).replace(/\.$/, "");
      if (on === "webgl") giveUpGpu(reason);
      else console.warn(`The model can't run on ${on}: ${reason}`);
      model.failed.add(on);
      void unload(on, model);
    }
  }
  model.failed.clear();
  throw new Error(`This model can't be run here: ${reason}.`);
}

async function timeOnGpu(model: LoadedModel): Promise<void> {
  const times = new Map<number, number>();
  for (const size of paddedSizes(model)) {
    if (!loaded.has(model.id)) return;
    times.set(size, await runOn("webgl", model, (engine) => engine.rehearse(model.id, size)));
  }
  model.gpuBatch = times;
}

function find(id: number): LoadedModel {
  const model = loaded.get(id);
  if (!model) throw new Error("This model has been closed.");
  return model;
}

/** Load a bundle on the first back end that gives Python's results, and return its number. */
export async function place(bundle: Bundle): Promise<number> {
  const model: LoadedModel = {
    id: ++lastId,
    bundle,
    loads: new Map(),
    failed: new Set(),
    longJobs: 0,
    gpuBatch: new Map(),
    processorExample: new Map(),
    prepareGpu: gpuPreparer(() => timeOnGpu(model)),
  };
  loaded.set(model.id, model);
  await runOnBest(model, 1, async () => undefined).catch((error: unknown) => {
    loaded.delete(model.id);
    throw error;
  });
  return model.id;
}

export async function remove(id: number): Promise<void> {
  const model = loaded.get(id);
  loaded.delete(id);
  if (model) await Promise.all([...model.loads.keys()].map((on) => unload(on, model)));
}

export const goesToGpu = (id: number, count: number): boolean => orderFor(find(id), count)[0] === "webgl";

/** Run `count` examples, at most a full batch. `inputsFor` gives them with room for `size`, as do the outputs. */
export function runBatch(id: number, count: number, inputsFor: (size: number) => Float32Array[]) {
  const model = find(id);
  const size = paddedSize(model, count);
  return runOnBest(model, count, async (engine, on) => {
    const inputs = inputsFor(on === "webgl" ? size : count);
    const buffers = inputs.map(({ buffer }) => buffer);
    const { outputs, milliseconds } = await engine.predict(id, transfer(inputs, buffers));
    const best = model.processorExample.get(size) ?? Infinity;
    if (on !== "webgl") model.processorExample.set(size, Math.min(best, milliseconds / count));
    return outputs;
  });
}

/** Note a finished job of `count` examples, and prepare the GPU if the visit has come to need it. */
export function noteJob(id: number, count: number): void {
  const model = loaded.get(id);
  if (!model) return;
  const isLong = count >= FULL_BATCH;
  if (choice.peek() === "webgl" || (isLong && ++model.longJobs >= LONG_JOBS_BEFORE_GPU))
    void model.prepareGpu();
}
