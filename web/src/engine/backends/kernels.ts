/** TF.js's common operations on the shared shaders. Any other, and any odd case, is left to its own kernel. */
import * as tf from "@tensorflow/tfjs-core";
import { backend_util, slice_util, type Tensor, util } from "@tensorflow/tfjs-core";
import { sum } from "../../support/matrices";
import { blank, type Fold, fold, type Formula, FORMULAS, isReadable, map, stridesOf } from "./shaders";

const sizeOf = util.sizeFromShape;
/** A negative axis counts from the last. */
const lengthOf = (shape: number[], axis: number) => shape.at(axis) as number;
const whole = (of: Tensor) => ({ of, strides: stridesOf(of.shape) });

/** Put `kernel` before TF.js's own, which runs whenever it gives nothing. */
function share<Attrs>(
  kernelName: string,
  kernel: (inputs: Record<string, Tensor>, attrs: Attrs) => Tensor | Tensor[] | undefined,
): void {
  const own = tf.getKernel(kernelName, "webgl");
  tf.unregisterKernel(kernelName, "webgl");
  tf.registerKernel({
    ...own,
    kernelFunc(call) {
      const inputs = call.inputs as Record<string, Tensor>;
      // Whole numbers are shapes and counters, which TF.js keeps off the GPU.
      const suits = Object.values(inputs).every((x) => !x || (x.dtype === "float32" && isReadable(x)));
      return (suits && tf.tidy(() => kernel(inputs, call.attrs as Attrs))) || own.kernelFunc(call);
    },
  });
}

function elementwise(formula: Formula, { x, a = x, b }: Record<string, Tensor>): Tensor {
  const shape = backend_util.assertAndGetBroadcastShape(a.shape, b?.shape ?? []);
  const dtype = formula === "Greater" || formula === "Less" ? "bool" : "float32";
  return map(blank(shape, dtype), (b ? [a, b] : [a]).map(whole), { formula });
}

function slice(x: Tensor, begin: number[], shape: number[], steps?: number[]): Tensor | undefined {
  if (!shape.every((length) => length > 0)) return undefined;
  const strides = stridesOf(x.shape);
  const offset = sum(strides.map((stride, axis) => stride * begin[axis]));
  const view = { of: x, strides: strides.map((stride, axis) => stride * (steps?.[axis] ?? 1)) };
  return map(blank(shape), [view], { offset });
}

function stridedSlice(x: Tensor, attrs: tf.StridedSliceAttrs): Tensor | undefined {
  const { begin, end, strides, finalShape } = slice_util.sliceInfo(
    x.shape,
    attrs.begin,
    attrs.end,
    attrs.strides,
    attrs.beginMask,
    attrs.endMask,
    attrs.ellipsisMask,
    attrs.newAxisMask,
    attrs.shrinkAxisMask,
  );
  const sliced = slice(x, begin, slice_util.computeOutShape(begin, end, strides), strides);
  return sliced && tf.reshape(sliced, finalShape);
}

/** A place that is this far along one axis, and at the start of the others. */
const along = (x: Tensor, axis: number, distance: number) => x.shape.map(() => 0).with(axis, distance);

function split(x: Tensor, lengths: number[], axis: number): Tensor[] {
  return lengths.map((length, i) =>
    tf.slice(x, along(x, axis, sum(lengths.slice(0, i))), x.shape.with(axis, length)),
  );
}

function concat(parts: Tensor[], axis: number): Tensor {
  const lengths = parts.map(({ shape }) => lengthOf(shape, axis));
  const output = blank(parts[0].shape.with(axis, sum(lengths)));
  parts.forEach((part, i) =>
    map(output, [whole(part)], { corner: along(part, axis, sum(lengths.slice(0, i))), extent: part.shape }),
  );
  return output;
}

function pad(x: Tensor, { paddings, constantValue }: tf.PadV2Attrs): Tensor {
  const output = blank(x.shape.map((length, axis) => length + sum(paddings[axis])));
  map(output, [whole(tf.scalar(constantValue))]);
  return map(output, [whole(x)], { corner: paddings.map(([before]) => before), extent: x.shape });
}

/** Only over axes that are next to each other. */
function reduce(how: Fold, x: Tensor, axis: number | number[], keepDims: boolean): Tensor | undefined {
  const axes = util.parseAxisParam(axis, x.shape).toSorted();
  if (!axes.length || axes.some((each, i) => each !== axes[0] + i)) return undefined;
  const [outer, inner] = [x.shape.slice(0, axes[0]), x.shape.slice(axes[0] + axes.length)];
  const step = sizeOf(inner);
  const terms = x.size / sizeOf(outer) / step;
  const folded = fold(how, [sizeOf(outer), step], terms, [{ of: x, strides: [terms * step, 1], step }]);
  return tf.reshape(folded, [...outer, ...(keepDims ? axes.map(() => 1) : []), ...inner]);
}

/** Only where each side has one matrix, or one for each of the result's. */
function matMul(a: Tensor, b: Tensor, { transposeA, transposeB }: tf.BatchMatMulAttrs): Tensor | undefined {
  const stack = backend_util.assertAndGetBroadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2));
  const [left, right] = [a, b].map((x, side) => {
    const [rows, columns] = x.shape.slice(-2);
    const count = x.size / (rows * columns);
    const next = count > 1 ? rows * columns : 0;
    return (side ? !transposeB : transposeA)
      ? { count, next, length: columns, stride: 1, terms: rows, step: columns }
      : { count, next, length: rows, stride: columns, terms: columns, step: 1 };
  });
  const matrices = sizeOf(stack);
  if (left.terms !== right.terms || [left, right].some(({ count }) => count > 1 && count < matrices)) return;
  const product = fold("Add", [matrices, left.length, right.length], left.terms, [
    { of: a, strides: [left.next, left.stride, 0], step: left.step },
    { of: b, strides: [right.next, 0, right.stride], step: right.step },
  ]);
  return tf.reshape(product, [...stack, left.length, right.length]);
}

function fusedMatMul(inputs: Record<string, Tensor>, attrs: tf._FusedMatMulAttrs): Tensor | undefined {
  const { a, b, bias, preluActivationWeights: slopes } = inputs;
  const product = matMul(a, b, attrs);
  const biased = product && bias ? tf.add(product, bias) : product;
  return biased && backend_util.applyActivation(biased, attrs.activation, slopes, attrs.leakyreluAlpha);
}

/** Only along one axis, unpadded and undilated: each window is then one stretch of the flat input. */
function convolve(x: Tensor, filter: Tensor, attrs: tf.Conv2DAttrs): Tensor | undefined {
  const [batch, height, width, channels] = x.shape;
  const [rows, taps, , filters] = filter.shape;
  const isPlain = [attrs.strides, attrs.dilations].flat().every((each) => each === 1);
  if (!isPlain || attrs.pad !== "valid" || attrs.dataFormat !== "NHWC") return undefined;
  if (height > 1 || rows > 1 || taps > width) return undefined;
  const windows = fold("Add", [batch, width - taps + 1, filters], taps * channels, [
    { of: x, strides: [width * channels, channels, 0], step: 1 },
    { of: filter, strides: [0, 0, 1], step: filters },
  ]);
  return tf.expandDims(windows, 1);
}

export function shareKernels(): void {
  for (const formula of Object.keys(FORMULAS) as Formula[]) {
    if (formula !== tf.Identity) share(formula, (inputs) => elementwise(formula, inputs));
  }
  share(tf.AddN, (terms) => tf.clone(Object.values(terms).reduce((total, term) => tf.add(total, term))));
  share<tf.SoftmaxAttrs>(tf.Softmax, ({ logits }, { dim }) => {
    const weights = tf.exp(tf.sub(logits, tf.max(logits, dim, true)));
    return tf.div(weights, tf.sum(weights, dim, true));
  });

  share<tf.SliceAttrs>(tf.Slice, ({ x }, { begin, size }) => {
    const [corner, shape] = slice_util.parseSliceParams(x, begin, size);
    slice_util.assertParamsValid(x, corner, shape);
    return slice(x, corner, shape);
  });
  share<tf.StridedSliceAttrs>(tf.StridedSlice, ({ x }, attrs) => stridedSlice(x, attrs));
  share<tf.SplitVAttrs>(tf.SplitV, ({ x }, { numOrSizeSplits, axis }) => {
    const [counted] = util.parseAxisParam(axis, x.shape);
    return split(x, backend_util.prepareSplitSize(x, numOrSizeSplits, counted), counted);
  });
  share<tf.UnpackAttrs>(tf.Unpack, ({ value }, { axis }) =>
    tf.split(value, lengthOf(value.shape, axis), axis).map((part) => tf.squeeze(part, [axis])),
  );
  share<tf.ConcatAttrs>(tf.Concat, (parts, { axis }) => concat(Object.values(parts), axis));
  share<tf.PackAttrs>(tf.Pack, (parts, { axis }) => {
    const layers = Object.values(parts).map((part) => tf.expandDims(part, axis));
    return tf.concat(layers, axis);
  });
  share<tf.PadV2Attrs>(tf.PadV2, ({ x }, attrs) => pad(x, attrs));
  share<tf.TransposeAttrs>(tf.Transpose, ({ x }, { perm }) => {
    const [shape, strides] = [x.shape, stridesOf(x.shape)].map((each) => perm.map((axis) => each[axis]));
    return map(blank(shape), [{ of: x, strides }]);
  });

  share<tf.SumAttrs>(tf.Sum, ({ x }, { axis, keepDims }) => reduce("Add", x, axis, keepDims));
  share<tf.MinAttrs>(tf.Min, ({ x }, { axis, keepDims }) => reduce("Minimum", x, axis, keepDims));
  share<tf.MaxAttrs>(tf.Max, ({ x }, attrs) => reduce("Maximum", x, attrs.reductionIndices, attrs.keepDims));
  share<tf.MeanAttrs>(tf.Mean, ({ x }, { axis, keepDims }) => {
    const total = tf.sum(x, axis, keepDims);
    return tf.div(total, x.size / total.size);
  });
  share<tf.BatchMatMulAttrs>(tf.BatchMatMul, ({ a, b }, attrs) => matMul(a, b, attrs));
  share(tf._FusedMatMul, fusedMatMul);
  share<tf.Conv2DAttrs>(tf.Conv2D, ({ x, filter }, attrs) => convolve(x, filter, attrs));
}
