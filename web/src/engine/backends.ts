import { getBackend, setBackend } from "@tensorflow/tfjs-core";
import { type Backend, LOADERS } from "./choice";

export { type Backend, backendOrder } from "./choice";

/** Load a back end and make it the one that runs. False if this browser can't. */
export async function activate(backend: Backend): Promise<boolean> {
  if (getBackend() === backend) return true;
  await LOADERS[backend]();
  return setBackend(backend);
}
