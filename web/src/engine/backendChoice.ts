/** Chooses the back end that does the work, from what the page asks for and whether a GPU is worth preparing. */
import { computed, signal } from "@preact/signals";
import type { Remote } from "comlink";
import { inWorker } from "../support/inWorker";
import type { Backend, Setup } from "./backends";

export type { Backend };
export type Choice = Backend | "auto";

/** Lets the page paint the answer before the GPU is troubled. */
const PAUSE_MS = 500;

export interface BackendSettings {
  /** Work waits for this one, whereas a `chosen` GPU takes over only once it is ready. */
  forced?: Backend;
  chosen?: Backend;
  /** Run WebGL in 16 bits, as some phones do. */
  halfPrecision?: boolean;
}

/** A page may set these. Without any, the choice is automatic. */
export const backendSettings = signal<BackendSettings>({});

export const choice = computed<Choice>(
  () => backendSettings.value.forced ?? backendSettings.value.chosen ?? "auto",
);
/** The back end of the latest result. */
export const backend = signal<Backend | undefined>(undefined);
export const gpu = signal<"untried" | "preparing" | "ready" | "failed">("untried");

/** The back ends to try, best first. Even a forced one gives way if its results are wrong. */
export function backendOrder(suitsGpu: boolean): Backend[] {
  const wanted = choice.peek();
  const mayUseGpu = wanted === "auto" || wanted === "webgl";
  const first = backendSettings.peek().forced ?? (!mayUseGpu ? wanted : suitsGpu ? "webgl" : "wasm");
  return [...new Set<Backend>([first, "wasm", "cpu"])];
}

/** Make calls to a worker for each back end, so that none holds up another. Each starts on its first. */
export function inWorkers<T extends { start(setup: Setup): Promise<void> }>(create: () => Worker) {
  const workers = { webgl: inWorker<T>(create), wasm: inWorker<T>(create), cpu: inWorker<T>(create) };
  const starts = new WeakMap<object, Promise<void>>();
  return <R>(on: Backend, call: (worker: Remote<T>) => Promise<R>): Promise<R> =>
    workers[on](async (worker) => {
      const { halfPrecision = false } = backendSettings.peek();
      if (!starts.has(worker))
        starts.set(worker, (worker as unknown as T).start({ backend: on, halfPrecision }));
      await starts.get(worker);
      return call(worker);
    });
}

let isReal: Promise<boolean> | undefined;

const hasRealGpu = () =>
  (isReal ??= new Promise((answer) => {
    const worker = new Worker(new URL("./gpu.worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<boolean>) => answer(data);
    worker.onerror = () => answer(false);
  }));

async function isGpuWelcome(): Promise<boolean> {
  await new Promise((wake) => setTimeout(wake, PAUSE_MS));
  if (backendSettings.peek().forced) return false;
  return choice.peek() === "webgl" || (choice.peek() === "auto" && hasRealGpu());
}

export function giveUpGpu(reason: unknown): void {
  console.warn(`WebGL can't be used here: ${reason}`);
  gpu.value = "failed";
}

/** Call the result whenever there is work for a GPU. It runs `prepare` once, if one is real or was chosen. */
export function gpuPreparer(prepare: () => Promise<void>): () => Promise<void> {
  let isBegun = false;
  return async () => {
    if (isBegun || !(await isGpuWelcome()) || isBegun) return;
    isBegun = true;
    gpu.value = "preparing";
    await prepare().then(() => (gpu.value = "ready"), giveUpGpu);
  };
}
