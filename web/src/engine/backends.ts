import { setBackend } from "@tensorflow/tfjs-core";
import { type Backend, LOADERS } from "./choice";

export { type Backend, backendOrder } from "./choice";

/** TF.js's own `getBackend` also names one that failed to start. */
let active: Backend | undefined;

/** Load a back end and make it the one that runs. False if this browser can't. */
export async function activate(backend: Backend): Promise<boolean> {
  if (active === backend) return true;
  await LOADERS[backend]();
  active = undefined;
  if (await setBackend(backend)) active = backend;
  return active === backend;
}
