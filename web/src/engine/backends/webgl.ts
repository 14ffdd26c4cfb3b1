import "@tensorflow/tfjs-backend-webgl";
import { env, setBackend } from "@tensorflow/tfjs-core";
import { shareKernels } from "./kernels";
import { compileShaders } from "./shaders";

export async function start({ halfPrecision }: { halfPrecision: boolean }): Promise<boolean> {
  env().set("WEBGL_FORCE_F16_TEXTURES", halfPrecision);
  // The shared shaders read one number a texel, in the order of a flat array.
  env().set("WEBGL_PACK", false);
  env().set("WEBGL_USE_SHAPES_UNIFORMS", true);
  // Whether this GPU is worth using has been settled before now.
  env().set("SOFTWARE_WEBGL_ENABLED", true);
  if (!(await setBackend("webgl"))) return false;
  await compileShaders();
  shareKernels();
  return true;
}
