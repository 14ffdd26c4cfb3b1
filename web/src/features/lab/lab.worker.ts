import { expose } from "comlink";
import { type Setup, startBackend } from "../../engine/backends";
import { type Batch, descend, type Descent, type Epoch, hasRunAway, isSound, learnsRightly } from "./descent";

/** Training comes up for air this often, so that it can be watched and stopped. */
const SLICE_MS = 40;

let running: { descent: Descent; train: Batch } | undefined;

const trainer = {
  async start(setup: Setup): Promise<void> {
    await startBackend(setup);
    if (setup.backend === "webgl" && !learnsRightly()) throw new Error("it gets a known line wrong");
  },

  begin(train: Batch, test: Batch, rate: number): void {
    running?.descent.dispose();
    running = { descent: descend(train, test, rate), train };
  },

  /** Up to `most` more epochs. Throws if the back end has stopped giving right results. */
  run(most: number): { epochs: Epoch[]; hasRunAway: boolean } {
    if (!running) throw new Error("no training has begun");
    const epochs: Epoch[] = [];
    const until = performance.now() + SLICE_MS;
    let last: Epoch;
    do epochs.push((last = running.descent.next()));
    while (epochs.length < most && !hasRunAway(last) && performance.now() < until);
    if (!isSound(running.train, last)) throw new Error("its loss differs from plain arithmetic's");
    return { epochs, hasRunAway: hasRunAway(last) };
  },
};

export type Trainer = typeof trainer;
expose(trainer);
