/**
 * Two shaders that serve nearly every operation, on tensors of any shape.
 *
 * TF.js writes a shader for each operation and shape: hundreds for one model, which take seconds to link.
 * These are told the operation and the layout when they are drawn.
 */
import { type MathBackendWebGL, webgl_util } from "@tensorflow/tfjs-backend-webgl";
import { backend, type DataType, engine, env, type Tensor, util } from "@tensorflow/tfjs-core";

export const MOST_AXES = 4;

/** Each gives a value from `a` and perhaps `b`, under the name of its kernel in TF.js. */
export const FORMULAS = {
  Identity: "a",
  Add: "a + b",
  Sub: "a - b",
  Multiply: "a * b",
  RealDiv: "a / b",
  SquaredDifference: "(a - b) * (a - b)",
  Maximum: "isnan(a) ? a : isnan(b) ? b : max(a, b)",
  Minimum: "isnan(a) ? a : isnan(b) ? b : min(a, b)",
  Greater: "float(a > b)",
  Less: "float(a < b)",
  Abs: "abs(a)",
  Neg: "-a",
  Square: "a * a",
  Sqrt: "sqrt(a)",
  Rsqrt: "inversesqrt(a)",
  Reciprocal: "1.0 / a",
  Exp: "exp(a)",
  Log: "log(a)",
  Relu: "a < 0.0 ? 0.0 : a",
  Sigmoid: "1.0 / (1.0 + exp(-a))",
  Tanh: "sign(a) * (2.0 / (1.0 + exp(-2.0 * abs(a))) - 1.0)",
  // Far below zero, adding one would round the answer away.
  Softplus: "a < -8.0 ? exp(a) : max(a, 0.0) + log(1.0 + exp(-abs(a)))",
};
export type Formula = keyof typeof FORMULAS;

/** Each takes one more term, `b`, into the result so far, `a`. */
const FOLDS = { Add: FORMULAS.Add, Maximum: FORMULAS.Maximum, Minimum: FORMULAS.Minimum };
export type Fold = keyof typeof FOLDS;

/** A longer fold is cut into parts that run side by side, since one thread of a GPU is slow. */
const MOST_TERMS = 256;
const POLL_MS = 4;

const source = (formulas: Record<string, string>, main: string) => `#version 300 es
precision highp float;
precision highp int;
uniform highp sampler2D first, second;
uniform ivec4 shape, firstStrides, secondStrides;
uniform int width, formula;
out vec4 result;

float apply(float a, float b) {
  ${Object.values(formulas)
    .map((formula, i) => `if (formula == ${i}) return ${formula};`)
    .join("\n")}
  return a;
}

float read(highp sampler2D values, int index) {
  int columns = textureSize(values, 0).x, row = index / columns;
  return texelFetch(values, ivec2(index - row * columns, row), 0).r;
}

int indexOf(ivec4 place, ivec4 strides) {
  ivec4 steps = place * strides;
  return steps.x + steps.y + steps.z + steps.w;
}

ivec4 placeOfOutput() {
  int index = int(gl_FragCoord.y) * width + int(gl_FragCoord.x);
  ivec4 counts = ivec4(index) / ivec4(shape.y * shape.z * shape.w, shape.z * shape.w, shape.w, 1);
  return counts - ivec4(0, counts.xyz) * shape;
}
${main}`;

const SOURCES = {
  map: source(
    FORMULAS,
    `uniform ivec4 corner, extent;
    uniform int offset;
    void main() {
      ivec4 place = placeOfOutput() - corner;
      if (any(lessThan(place, ivec4(0))) || any(greaterThanEqual(place, extent))) discard;
      float a = read(first, offset + indexOf(place, firstStrides));
      result = vec4(apply(a, read(second, indexOf(place, secondStrides))), 0, 0, 0);
    }`,
  ),
  fold: source(
    FOLDS,
    `uniform int terms, firstStep, secondStep, isProduct;
    void main() {
      ivec4 place = placeOfOutput();
      if (place.x >= shape.x) discard;
      int i = indexOf(place, firstStrides), j = indexOf(place, secondStrides);
      int start = place.x * ${MOST_TERMS}, end = min(start + ${MOST_TERMS}, terms);
      float total = 0.0;
      for (int k = start; k < end; k++) {
        float term = read(first, i + k * firstStep);
        if (isProduct == 1) term *= read(second, j + k * secondStep);
        total = k == start ? term : apply(total, term);
      }
      result = vec4(total, 0, 0, 0);
    }`,
  ),
};

type Shader = keyof typeof SOURCES;
type Program = ReturnType<MathBackendWebGL["gpgpu"]["createProgram"]>;

const programs = {} as Record<Shader, { program: Program; uniforms: Record<string, WebGLUniformLocation> }>;
const webgl = () => backend() as MathBackendWebGL;

/** Link the shaders side by side. Asking after one too soon would stall the GPU, and so the page. */
export async function compileShaders(): Promise<void> {
  const { gpgpu } = webgl();
  const { gl, parallelCompilationExtension: parallel } = gpgpu;
  env().set("ENGINE_COMPILE_ONLY", true);
  const linking = Object.entries(SOURCES).map(
    ([name, text]) =>
      [name as Shader, gpgpu.createProgram(webgl_util.createFragmentShader(gl, text))] as const,
  );
  env().set("ENGINE_COMPILE_ONLY", false);
  for (const [name, program] of linking) {
    while (parallel && gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR) === false) {
      await new Promise((wake) => setTimeout(wake, POLL_MS));
    }
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      throw new Error(`a shader didn't link: ${gl.getProgramInfoLog(program)}`);
    }
    gpgpu.buildVao(program);
    programs[name] = { program, uniforms: {} };
  }
}

/** Whether the shaders can read a tensor. Some of TF.js's own kernels leave theirs packed, or as a view. */
export function isReadable({ dataId, rank, size }: Tensor): boolean {
  const { isPacked, slice } = webgl().getDataInfo(dataId);
  return size > 0 && rank <= MOST_AXES && !isPacked && !slice;
}

/** A tensor's texture, which is made and filled if it has none. TF.js would link a shader to fill it. */
function textureOf({ dataId, size }: Tensor): WebGLTexture {
  const data = webgl().getDataInfo(dataId);
  if (data.texture) return data.texture.texture;
  // Sides are powers of two, so that TF.js's pool of textures holds few kinds, whatever the batch.
  const bits = Math.ceil(Math.log2(size));
  const rows = 2 ** Math.max(0, (bits - 1) >> 1);
  const columns = 2 ** bits / rows;
  const { values } = data;
  Object.assign(data, { texShape: [rows, columns], usage: null, values: null });
  const texture = webgl().getTexture(dataId);
  if (values) {
    const gl = webgl().gpgpu.gl as WebGL2RenderingContext;
    const filled = Math.ceil(size / columns);
    const texels = new Float32Array(filled * columns);
    texels.set(values as Float32Array);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, columns, filled, gl.RED, gl.FLOAT, texels);
    data.values = values;
  }
  return texture;
}

/** A tensor whose values are yet to be drawn. It is stored flat, so that one shader reads back any shape. */
export function blank(shape: number[], dtype: DataType = "float32"): Tensor {
  const { dataId } = webgl().makeTensorInfo([util.sizeFromShape(shape)], dtype);
  return engine().makeTensorFromTensorInfo({ dataId, shape, dtype });
}

const onAllAxes = (values: number[], filler: number): number[] => [
  ...Array<number>(MOST_AXES - values.length).fill(filler),
  ...values,
];

function draw(shader: Shader, output: Tensor, inputs: Tensor[], given: Record<string, number | number[]>) {
  const { gpgpu } = webgl();
  const { program, uniforms } = programs[shader];
  const locate = (name: string) => (uniforms[name] ??= gpgpu.getUniformLocation(program, name));
  const [first, second = first] = inputs.map(textureOf);
  const target = textureOf(output);
  const [, width] = webgl().getDataInfo(output.dataId).texShape as number[];
  gpgpu.setOutputMatrixTexture(target, Math.ceil(output.size / width), width);
  gpgpu.setProgram(program);
  gpgpu.bindVertexArray(program.vao);
  gpgpu.setInputMatrixTexture(first, locate("first"), 0);
  gpgpu.setInputMatrixTexture(second, locate("second"), 1);
  for (const [name, value] of Object.entries<number | number[]>({ ...given, width })) {
    if (typeof value === "number") gpgpu.gl.uniform1i(locate(name), value);
    else gpgpu.gl.uniform4iv(locate(name), value);
  }
  gpgpu.executeProgram();
  return output;
}

/** An input, and how far its flat index moves with a step along each axis of the output. */
export interface View {
  of: Tensor;
  strides: number[];
}

export interface Mapping {
  formula?: Formula;
  /** The flat index at which the first input starts. */
  offset?: number;
  /** The block of the output to fill: by default, all of it. */
  corner?: number[];
  extent?: number[];
}

/** Fill `output`, value by value, with a formula of one or two inputs. With no formula, copy the first. */
export function map(output: Tensor, views: View[], mapping: Mapping = {}): Tensor {
  const { formula = "Identity", offset = 0, corner = [], extent = output.shape } = mapping;
  const inputs = views.map(({ of }) => of);
  return draw("map", output, inputs, {
    formula: Object.keys(FORMULAS).indexOf(formula),
    shape: onAllAxes(output.shape, 1),
    firstStrides: onAllAxes(views[0].strides, 0),
    secondStrides: onAllAxes(views[1]?.strides ?? [], 0),
    corner: onAllAxes(corner, 0),
    extent: onAllAxes(extent, 1),
    offset,
  });
}

/** For each place in `shape`, of up to three axes, fold `terms` values of an input, or products of two. */
export function fold(how: Fold, shape: number[], terms: number, views: (View & { step: number })[]): Tensor {
  const parts = Math.ceil(terms / MOST_TERMS);
  const [first, second = first] = views;
  const output = draw("fold", blank(parts > 1 ? [parts, ...shape] : shape), [first.of, second.of], {
    formula: Object.keys(FOLDS).indexOf(how),
    shape: [parts, ...onAllAxes(shape, 1).slice(1)],
    firstStrides: onAllAxes(first.strides, 0),
    secondStrides: onAllAxes(second.strides, 0),
    firstStep: first.step,
    secondStep: second.step,
    isProduct: views.length - 1,
    terms,
  });
  if (parts === 1) return output;
  return fold(how, shape, parts, [
    { of: output, strides: stridesOf(shape), step: util.sizeFromShape(shape) },
  ]);
}

/** The strides of a flat array of this shape. An axis of length one has none, and so is broadcast. */
export const stridesOf = (shape: number[]): number[] =>
  shape.map((length, axis) => (length === 1 ? 0 : util.sizeFromShape(shape.slice(axis + 1))));
