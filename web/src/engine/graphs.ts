/** The loaded models, inside the worker. */
import { loadGraphModelSync } from "@tensorflow/tfjs-converter";
import { dispose, env, findBackend, type Tensor, tensor } from "@tensorflow/tfjs-core";
import { sizeOf } from "../forecasts/signature";
import { activate, type Backend } from "./backends";
import type { Bundle } from "./bundle";
import { type Card, examplesOf } from "./card";

type Graph = ReturnType<typeof loadGraphModelSync>;

interface Loaded {
  bundle: Bundle;
  /** The back ends that have not failed this model, the one in use first. */
  backends: Backend[];
  graph?: Graph;
}

const models = new Map<number, Loaded>();
let order: Backend[] = [];
let queue: Promise<unknown> = Promise.resolve();

/** TF.js has one current back end, so one job runs at a time. */
function inTurn<T>(job: () => Promise<T>): Promise<T> {
  const result = queue.then(job);
  queue = result.catch(() => undefined);
  return result;
}

function contextIsLost(): boolean {
  const webgl = findBackend("webgl") as unknown as { gpgpu: { gl: WebGLRenderingContext } };
  return webgl.gpgpu.gl.isContextLost();
}

/** `execute` is quicker and frees memory as it goes, but refuses a graph with a loop before running any of it. */
async function run(graph: Graph, inputs: Tensor | Record<string, Tensor>, outputs?: string[]) {
  try {
    return graph.execute(inputs, outputs);
  } catch (error) {
    if (!String(error).includes("executeAsync")) throw error;
    return graph.executeAsync(inputs, outputs);
  }
}

/** From the card's inputs to its outputs, each in their order. A graph names them only if it has several. */
async function execute(graph: Graph, card: Card, batches: Float32Array[]): Promise<Float32Array[]> {
  const inputs = Object.entries(card.inputs).map(
    ([name, shape], i) => [name, tensor(batches[i], [batches[i].length / sizeOf(shape), ...shape])] as const,
  );
  const names = Object.keys(card.outputs);
  let outputs: Tensor[] = [];
  try {
    const given = inputs.length > 1 ? Object.fromEntries(inputs) : inputs[0][1];
    outputs = [await run(graph, given, names.length > 1 ? names : undefined)].flat();
    // Waiting for a lost WebGL context never ends, and blocking costs nothing in a worker.
    return outputs.map((output) => Float32Array.from(output.dataSync()));
  } finally {
    dispose([inputs.map(([, input]) => input), outputs]);
  }
}

async function passesTestVectors(graph: Graph, { card, vectors }: Bundle): Promise<boolean> {
  let read = 0;
  const next = (shape: number[]) => vectors.slice(read, (read += examplesOf(card) * sizeOf(shape)));
  const [inputs, expected] = [card.inputs, card.outputs].map((shapes) => Object.values(shapes).map(next));
  const isClose = (value: number, wanted: number) =>
    Math.abs(value - wanted) <= card.test_vectors.tolerance * Math.max(Math.abs(wanted), 1);
  const actual = await execute(graph, card, inputs);
  return expected.every(
    (wanted, i) =>
      actual[i].length === wanted.length && actual[i].every((value, j) => isClose(value, wanted[j])),
  );
}

/** Do `work` on the best back end that gives Python's results, moving on if one fails, now or later. */
async function onSoundBackend<T>(model: Loaded, work: (graph: Graph) => Promise<T>): Promise<T> {
  let reason: unknown = "no back end starts";
  for (; model.backends.length; model.backends.shift()) {
    const [backend] = model.backends;
    const lost = () => backend === "webgl" && contextIsLost();
    try {
      if (!(await activate(backend)) || lost()) throw new Error(`${backend} is not available`);
      if (!model.graph) {
        model.graph = loadGraphModelSync([model.bundle.graph, model.bundle.weights]);
        if (!(await passesTestVectors(model.graph, model.bundle))) {
          throw new Error("its results differ from those on its card");
        }
      }
      const result = await work(model.graph);
      if (!lost()) return result;
    } catch (error) {
      reason = error instanceof Error ? error.message : error;
      console.warn(`The model can't run on ${backend}: ${reason}`);
    }
    model.graph?.dispose();
    model.graph = undefined;
  }
  model.backends = [...order];
  throw new Error(`This model can't be run here: ${reason}.`);
}

export const start = (backends: Backend[], halfPrecision: boolean) =>
  inTurn(async () => {
    order = backends;
    if (halfPrecision) env().setFlags({ WEBGL_FORCE_F16_TEXTURES: true });
    await activate(order[0]).catch(() => false);
  });

export const load = (id: number, bundle: Bundle) =>
  inTurn(async () => {
    const model = { bundle, backends: [...order] };
    await onSoundBackend(model, async () => undefined);
    models.set(id, model);
    return model.backends[0];
  });

export const predict = (id: number, inputs: Float32Array[]) =>
  inTurn(async () => {
    const model = models.get(id);
    if (!model) throw new Error("This model has been closed.");
    const outputs = await onSoundBackend(model, (graph) => execute(graph, model.bundle.card, inputs));
    return { outputs, backend: model.backends[0] };
  });

export const unload = (id: number) =>
  inTurn(async () => {
    models.get(id)?.graph?.dispose();
    models.delete(id);
  });
