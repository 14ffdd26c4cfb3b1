/** Starts a worker's back end. No TF.js is imported here, so its parts can all be fetched at once. */
import simd from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";

export type Backend = "webgl" | "wasm" | "cpu";

export interface Setup {
  backend: Backend;
  /** Make WebGL compute as some phones do. */
  halfPrecision: boolean;
}

const LOADERS: Record<Backend, () => Promise<{ start(setup: Setup): Promise<boolean> }>> = {
  webgl: () => import("./webgl"),
  wasm: () => import("./wasm"),
  cpu: () => import("./cpu"),
};

/** Load a back end and make it the one that runs in this worker, or throw if this browser can't. */
export async function startBackend(setup: Setup): Promise<void> {
  // Left to itself, the binary's download would wait for its script's.
  if (setup.backend === "wasm") void Promise.allSettled([fetch(simd).then((reply) => reply.arrayBuffer())]);
  const { start } = await LOADERS[setup.backend]();
  if (!(await start(setup))) throw new Error(`${setup.backend} is not available`);
}
