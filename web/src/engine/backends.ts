import { getBackend, setBackend } from "@tensorflow/tfjs-core";

export type Backend = "webgl" | "wasm" | "cpu";

const LOADERS: Record<Backend, () => Promise<unknown>> = {
  webgl: () => import("./webgl"),
  wasm: () => import("./wasm"),
  cpu: () => import("@tensorflow/tfjs-backend-cpu"),
};

const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

function hasRealGpu(): boolean {
  if (typeof OffscreenCanvas === "undefined") return false;
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  if (!gl) return false;
  const unmasked = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
  const renderer = String(gl.getParameter(unmasked ?? gl.RENDERER));
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return !SOFTWARE.test(renderer);
}

/** The back ends to try, best first. Even a forced one gives way if its results are wrong. */
export function backendOrder(forced: string | null): Backend[] {
  const first =
    forced && Object.hasOwn(LOADERS, forced) ? (forced as Backend) : hasRealGpu() ? "webgl" : "wasm";
  return [...new Set<Backend>([first, "wasm", "cpu"])];
}

/** Load a back end and make it the one that runs. False if this browser can't. */
export async function activate(backend: Backend): Promise<boolean> {
  if (getBackend() === backend) return true;
  await LOADERS[backend]();
  return setBackend(backend);
}
