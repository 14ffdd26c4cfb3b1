/** What a model says that it takes and gives. It is part of the card, and both runtimes go by it. */

/** By name, in the graph's order, without the batch. */
export type Shapes = Record<string, number[]>;

export interface Signature {
  inputs: Shapes;
  outputs: Shapes;
  /** The output that is the forecast itself. */
  output: "quantiles" | "odds";
  /** The trading days ahead that its rows are for, rising. */
  horizons: number[];
  /** The levels that the columns of `quantiles` are for, rising. */
  levels: number[];
  /**
   * Whether windows may be K - 1 days longer, for forecasts from each of their last K days. The other inputs,
   * and the outputs, then have K rows for each window.
   */
  one_pass?: boolean;
}

/** Whether an input's last axis is the days up to the origin. */
export const isWindow = (name: string): boolean => ["bars", "weekdays", "past_reports"].includes(name);

/** Each input's whole shape, for `windows` windows that each give `days` forecasts. */
export const batchShapes = (inputs: Shapes, windows: number, days: number): number[][] =>
  Object.entries(inputs).map(([name, shape]) =>
    isWindow(name)
      ? [windows, ...shape.with(-1, shape[shape.length - 1] + days - 1)]
      : [windows * days, ...shape],
  );

/** How many numbers an array of this shape holds. */
export const sizeOf = (shape: number[]): number => shape.reduce((product, length) => product * length, 1);
