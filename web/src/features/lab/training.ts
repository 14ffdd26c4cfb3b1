import {
  type Backend,
  backend,
  backendOrder,
  choice,
  giveUpGpu,
  gpuPreparer,
  inWorkers,
} from "../../engine/backendChoice";
import type { Batch, Epoch } from "./descent";
import type { Example, Examples } from "../../regression/examples";
import type { Trainer } from "./lab.worker";
import { features, scaledTarget, type Scaling, scalingOf, type Settings } from "../../regression/line";

/** On scaled inputs each epoch leaves 1 − 2 × rate of the way to go, so these end a millionth short. */
export const DEFAULTS: Settings = { rate: 0.2, epochs: 30 };
export const HIGHEST_RATE = 10;
export const MOST_EPOCHS = 10_000;

export interface Progress {
  scaling: Scaling;
  /** The untrained line, and then each epoch so far. */
  history: Epoch[];
  backend: Backend;
  hasRunAway: boolean;
  isDone: boolean;
}

const trainer = inWorkers<Trainer>(
  () => new Worker(new URL("./lab.worker.ts", import.meta.url), { type: "module" }),
);
/** A worker holds one training, so each waits for the last to let go. */
let queue: Promise<unknown> = Promise.resolve();
let hasTrained = false;
let isGpuReady = false;
const prepareGpu = gpuPreparer(async () => {
  isGpuReady = await trainer("webgl", async () => true);
});
choice.subscribe(() => hasTrained && void prepareGpu());

export function batchOf(rows: Example[], scaling: Scaling): Batch {
  return {
    features: new Float32Array(rows.flatMap(({ inputs }) => features(scaling, inputs))),
    targets: new Float32Array(rows.map(({ target }) => scaledTarget(scaling, target))),
  };
}

/**
 * Train until done or stopped. If a back end goes wrong on the way, the next starts over.
 *
 * The first training never waits for the GPU, which is prepared after it.
 */
export function train(
  examples: Examples,
  settings: Settings,
  signal: AbortSignal,
  report: (progress: Progress) => void,
): Promise<void> {
  const scaling = scalingOf(examples.train);
  const [training, testing] = [batchOf(examples.train, scaling), batchOf(examples.test, scaling)];

  async function trainOn(on: Backend): Promise<void> {
    await trainer(on, (worker) => worker.begin(training, testing, settings.rate));
    let history: Epoch[] = [];
    for (let isDone = false; !isDone && !signal.aborted;) {
      const slice = await trainer(on, (worker) => worker.run(settings.epochs + 1 - history.length));
      backend.value = on;
      history = history.concat(slice.epochs);
      isDone = slice.hasRunAway || history.length > settings.epochs;
      if (!signal.aborted) report({ scaling, history, backend: on, hasRunAway: slice.hasRunAway, isDone });
    }
    hasTrained = true;
    void prepareGpu();
  }

  const result = queue.then(async () => {
    for (const on of backendOrder(isGpuReady)) {
      try {
        return signal.aborted ? undefined : await trainOn(on);
      } catch (error) {
        if (on !== "webgl") continue;
        isGpuReady = false;
        giveUpGpu(error);
      }
    }
    throw new Error("This browser can't train here: no back end of TensorFlow.js gives right results.");
  });
  queue = result.catch(() => undefined);
  return result;
}
