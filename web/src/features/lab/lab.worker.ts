import { env } from "@tensorflow/tfjs-core";
import { expose } from "comlink";
import { activate, type Backend, backendOrder } from "../../engine/backends";
import { type Batch, descend, type Descent, type Epoch, hasRunAway, isSound } from "./descent";

/** Training comes up for air this often, so that it can be watched and stopped. */
const SLICE_MS = 40;

let running: { descent: Descent; train: Batch } | undefined;

const trainer = {
  backends: (search: string) => backendOrder(new URLSearchParams(search).get("backend")),

  /** False if this back end can't train in full precision here. */
  async start(backend: Backend, train: Batch, test: Batch, rate: number): Promise<boolean> {
    running?.descent.dispose();
    running = undefined;
    if (!(await activate(backend).catch(() => false))) return false;
    if (backend === "webgl" && !env().getBool("WEBGL_RENDER_FLOAT32_ENABLED")) return false;
    running = { descent: descend(train, test, rate), train };
    return true;
  },

  /** Up to `most` more epochs, or nothing if the back end has stopped giving right results. */
  run(most: number): { epochs: Epoch[]; hasRunAway: boolean } | undefined {
    if (!running) return undefined;
    const epochs: Epoch[] = [];
    const until = performance.now() + SLICE_MS;
    let last: Epoch;
    do epochs.push((last = running.descent.next()));
    while (epochs.length < most && !hasRunAway(last) && performance.now() < until);
    return isSound(running.train, last) ? { epochs, hasRunAway: hasRunAway(last) } : undefined;
  },
};

export type Trainer = typeof trainer;
expose(trainer);
