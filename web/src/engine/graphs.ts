/** The loaded models, inside the worker. */
import { loadGraphModelSync } from "@tensorflow/tfjs-converter";
import { dispose, env, findBackend, type Tensor, tensor } from "@tensorflow/tfjs-core";
import { activate, type Backend } from "./backends";
import type { Bundle } from "./bundle";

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
async function run(graph: Graph, input: Tensor) {
  try {
    return graph.execute(input);
  } catch (error) {
    if (!String(error).includes("executeAsync")) throw error;
    return graph.executeAsync(input);
  }
}

async function execute(graph: Graph, bars: Float32Array, shape: number[]): Promise<Float32Array> {
  const input = tensor(bars, shape);
  let output: Tensor | undefined;
  try {
    output = (await run(graph, input)) as Tensor;
    // Waiting for a lost WebGL context never ends, and blocking costs nothing in a worker.
    return Float32Array.from(output.dataSync());
  } finally {
    dispose([input, output ?? []]);
  }
}

async function passesTestVectors(graph: Graph, { card, vectors }: Bundle): Promise<boolean> {
  const { input_shape: shape, tolerance } = card.test_vectors;
  const split = shape.reduce((product, length) => product * length);
  const expected = vectors.subarray(split);
  const actual = await execute(graph, vectors.slice(0, split), shape);
  return (
    actual.length === expected.length &&
    actual.every((value, i) => Math.abs(value - expected[i]) <= tolerance)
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

export const predict = (id: number, bars: Float32Array, shape: number[]) =>
  inTurn(async () => {
    const model = models.get(id);
    if (!model) throw new Error("This model has been closed.");
    const values = await onSoundBackend(model, (graph) => execute(graph, bars, shape));
    return { values, backend: model.backends[0] };
  });

export const unload = (id: number) =>
  inTurn(async () => {
    models.get(id)?.graph?.dispose();
    models.delete(id);
  });
