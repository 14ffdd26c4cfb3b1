/** Answers whether the GPU is real, and ends. Making a context can take too long for the page's thread. */
const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

function hasRealGpu(): boolean {
  if (typeof OffscreenCanvas === "undefined") return false;
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  if (!gl) return false;
  const unmasked = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
  return !SOFTWARE.test(String(gl.getParameter(unmasked ?? gl.RENDERER)));
}

postMessage(hasRealGpu());
close();
