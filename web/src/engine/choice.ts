/** Which back end to use. No TF.js is imported here, so its parts can all be fetched at once. */
import simd from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";

export type Backend = "webgl" | "wasm" | "cpu";

export const LOADERS: Record<Backend, () => Promise<unknown>> = {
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

/** Start every download that a back end needs. Left to itself, each would wait for the one before. */
export function prefetch(backend: Backend): void {
  const binary = backend === "wasm" && fetch(simd).then((response) => response.arrayBuffer());
  void Promise.allSettled([LOADERS[backend](), binary]);
}
