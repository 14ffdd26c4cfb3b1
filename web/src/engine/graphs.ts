/** The loaded models, inside a back end's worker. */
import type { MathBackendWebGL } from "@tensorflow/tfjs-backend-webgl";
import { loadGraphModelSync } from "@tensorflow/tfjs-converter";
import { backend, dispose, type Tensor, tensor } from "@tensorflow/tfjs-core";
import { sizeOf } from "../forecasts/signature";
import type { Bundle } from "./bundle";
import { examplesOf } from "./card";

type Graph = ReturnType<typeof loadGraphModelSync>;

interface Loaded {
  bundle: Bundle;
  graph: Graph;
}

const models = new Map<number, Loaded>();
let queue: Promise<unknown> = Promise.resolve();

/** A graph with a loop pauses as it runs, and no other job may touch its tensors meanwhile. */
function inTurn<T>(job: () => Promise<T>): Promise<T> {
  const result = queue.then(job);
  queue = result.catch(() => undefined);
  return result;
}

function loaded(id: number): Loaded {
  const model = models.get(id);
  if (!model) throw new Error("it has been closed");
  return model;
}

/**
 * Run a graph. `execute` is quicker and frees memory as it goes, but refuses a graph with a loop before
 * running any of it.
 */
async function run(graph: Graph, inputs: Tensor | Record<string, Tensor>, outputs?: string[]) {
  try {
    return graph.execute(inputs, outputs);
  } catch (error) {
    if (!String(error).includes("executeAsync")) throw error;
    return graph.executeAsync(inputs, outputs);
  }
}

/** From the card's inputs to its outputs, each in their order. A graph names them only if it has several. */
async function execute({ graph, bundle: { card } }: Loaded, batches: Float32Array[]) {
  const started = performance.now();
  const inputs = Object.entries(card.inputs).map(
    ([name, shape], i) => [name, tensor(batches[i], [batches[i].length / sizeOf(shape), ...shape])] as const,
  );
  const names = Object.keys(card.outputs);
  let results: Tensor[] = [];
  try {
    const given = inputs.length > 1 ? Object.fromEntries(inputs) : inputs[0][1];
    results = [await run(graph, given, names.length > 1 ? names : undefined)].flat();
    // Waiting for a lost WebGL context never ends, and blocking costs nothing in a worker.
    const outputs = results.map((result) => (result.dataSync() as Float32Array).slice());
    if ((backend() as Partial<MathBackendWebGL>).gpgpu?.gl.isContextLost())
      throw new Error("its GPU was lost");
    return { outputs, milliseconds: performance.now() - started };
  } finally {
    dispose([inputs.map(([, input]) => input), results]);
  }
}

/** Run the test vectors, repeated to make a batch of `size`. Gives the time taken, or throws if any is wrong. */
async function checkTestVectors(model: Loaded, size: number): Promise<number> {
  const { card, vectors } = model.bundle;
  let read = 0;
  function next(shape: number[]) {
    const stored = vectors.subarray(read, (read += examplesOf(card) * sizeOf(shape)));
    return new Float32Array(size * sizeOf(shape)).map((_, i) => stored[i % stored.length]);
  }
  const [inputs, expected] = [card.inputs, card.outputs].map((shapes) => Object.values(shapes).map(next));
  const isClose = (value: number, wanted: number) =>
    Math.abs(value - wanted) <= card.test_vectors.tolerance * Math.max(Math.abs(wanted), 1);
  const { outputs, milliseconds } = await execute(model, inputs);
  const passes = expected.every(
    (wanted, i) =>
      outputs[i].length === wanted.length && outputs[i].every((value, j) => isClose(value, wanted[j])),
  );
  if (!passes) throw new Error("its results differ from those on its card");
  return milliseconds;
}

/** Throws unless the model gives Python's results on this back end. */
export const load = (id: number, bundle: Bundle) =>
  inTurn(async () => {
    const model = { bundle, graph: loadGraphModelSync([bundle.graph, bundle.weights]) };
    models.set(id, model);
    await checkTestVectors(model, examplesOf(bundle.card));
  });

/** Check and warm up a batch size, and give the milliseconds that such a batch then takes. */
export const rehearse = (id: number, size: number) =>
  inTurn(async () => {
    await checkTestVectors(loaded(id), size);
    return checkTestVectors(loaded(id), size);
  });

export const predict = (id: number, inputs: Float32Array[]) => inTurn(() => execute(loaded(id), inputs));

export const unload = (id: number) =>
  inTurn(async () => {
    models.get(id)?.graph.dispose();
    models.delete(id);
  });
