/** Packs the forecasts that are wanted into the inputs of one call of a model. */
import type { ModelInputs } from "../forecasts/inputs";
import { batchShapes, isWindow, type Shapes, sizeOf } from "../forecasts/signature";

/** One row of one symbol, with the means to make its inputs. */
export type Example = [inputs: ModelInputs, origin: number];

export interface Batch {
  /** For each example that it takes, from the first on, the row of the outputs that is its forecast. */
  rows: number[];
  /** The inputs, flat, and their shapes, with room for `size` forecasts. */
  inputsFor(size: number): { inputs: Float32Array[]; shapes: number[][] };
}

function rowOf(values: Float32Array, [rows]: number[], row: number): Float32Array {
  const width = values.length / rows;
  return values.subarray(row * width, (row + 1) * width);
}

function blank(card: Shapes, windows: number, days: number) {
  const shapes = batchShapes(card, windows, days);
  return { shapes, inputs: shapes.map((shape) => new Float32Array(sizeOf(shape))) };
}

/** Examples of any symbols, each with a window of its own. */
export function separateWindows(card: Shapes, examples: Example[]): Batch {
  return {
    rows: [...examples.keys()],
    inputsFor(size) {
      const { inputs, shapes } = blank(card, size, 1);
      examples.forEach(([{ fills }, origin], row) =>
        fills.forEach((fill, i) => fill(origin, rowOf(inputs[i], shapes[i], row))),
      );
      return { inputs, shapes };
    },
  };
}

/** The first examples, as far as they are one symbol's and within `days` days, from one longer window. */
export function onePass(card: Shapes, examples: Example[], days: number): Batch {
  const [[symbol, first]] = examples;
  const { fills, places } = symbol;
  const origins = examples.filter(([inputs]) => inputs === symbol).map(([, origin]) => origin);
  const rows = origins.map((origin) => places[origin] - places[first]).filter((row) => row < days);
  return {
    rows,
    inputsFor(size) {
      const { inputs, shapes } = blank(card, 1, size);
      Object.keys(card).forEach((name, i) => {
        if (isWindow(name)) fills[i](first, inputs[i], size - 1);
        else rows.forEach((row, j) => fills[i](origins[j], rowOf(inputs[i], shapes[i], row)));
      });
      return { inputs, shapes };
    },
  };
}
