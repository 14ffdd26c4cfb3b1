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
}

/** How many numbers an array of this shape holds. */
export const sizeOf = (shape: number[]): number => shape.reduce((product, length) => product * length, 1);
