/** A linear model with its scaling, and how well it does. */
import { correlationRoot, dot, mean, scaleOf } from "../support/matrices";
import type { Example } from "./examples";

/**
 * Fitted on the training rows alone. The inputs are standardised and then decorrelated: opens, highs and
 * lows are so alike that gradient descent would otherwise need millions of steps to tell them apart.
 */
export interface Scaling {
  inputs: { mean: number; spread: number }[];
  /** The Cholesky factor of the inputs' correlations. */
  root: number[][];
  target: { mean: number; spread: number };
}

export interface Line {
  scaling: Scaling;
  /** One for each scaled input, and then the bias. */
  weights: number[];
}

export function scalingOf(train: Example[]): Scaling {
  const columns = train[0].inputs.map((_, i) => train.map(({ inputs }) => inputs[i]));
  return {
    inputs: columns.map(scaleOf),
    root: correlationRoot(columns),
    target: scaleOf(train.map(({ target }) => target)),
  };
}

/** The scaled inputs, and a 1 for the bias. */
export function features({ inputs: scales, root }: Scaling, inputs: number[]): number[] {
  const scaled: number[] = [];
  scales.forEach(({ mean, spread }, i) => {
    scaled[i] = root[i][i] ? ((inputs[i] - mean) / spread - dot(root[i], scaled, i)) / root[i][i] : 0;
  });
  return [...scaled, 1];
}

export const scaledTarget = ({ target }: Scaling, value: number): number =>
  (value - target.mean) / target.spread;

export function predict({ scaling, weights }: Line, inputs: number[]): number {
  return scaling.target.mean + scaling.target.spread * dot(weights, features(scaling, inputs));
}

/** The exact best fit. The scaled inputs are uncorrelated, so each weight is found by itself. */
export function leastSquares(train: Example[], scaling = scalingOf(train)): Line {
  const rows = train.map(({ inputs }) => features(scaling, inputs));
  const targets = train.map(({ target }) => scaledTarget(scaling, target));
  return { scaling, weights: rows[0].map((_, i) => mean(rows.map((row, at) => row[i] * targets[at]))) };
}

/** The same line in the columns' own units. */
export function formulaOf(line: Line): { slopes: number[]; intercept: number } {
  const means = line.scaling.inputs.map((scale) => scale.mean);
  const middle = predict(line, means);
  const slopes = line.scaling.inputs.map(
    ({ spread }, i) => (predict(line, means.with(i, means[i] + spread)) - middle) / spread,
  );
  return { slopes, intercept: middle - dot(slopes, means) };
}

/** The root mean square error of some guesses. */
function errorOf(rows: Example[], guess: (row: Example) => number): number {
  return Math.sqrt(mean(rows.map((row) => (guess(row) - row.target) ** 2)));
}

export function scoresOf(line: Line, train: Example[], test: Example[]) {
  const best = leastSquares(train);
  const guess = ({ inputs }: Example) => predict(line, inputs);
  const [error, naive] = [errorOf(test, guess), errorOf(test, (row) => row.naive)];
  const level = mean(test.map(({ target }) => target));
  const moved = test.filter((row) => row.target !== row.naive);
  const rises = mean(moved.map((row) => Number(row.target > row.naive)));
  return {
    error,
    naive,
    leastSquares: errorOf(test, ({ inputs }) => predict(best, inputs)),
    /** R²: of the level, and of the move away from the naive guess. */
    ofLevel: 1 - (error / errorOf(test, () => level)) ** 2,
    ofMove: 1 - (error / naive) ** 2,
    rightSide: mean(moved.map((row) => Number(guess(row) > row.naive === row.target > row.naive))),
    commonerSide: Math.max(rises, 1 - rises),
  };
}

export type Scores = ReturnType<typeof scoresOf>;

/** How gradient descent is run. */
export interface Settings {
  rate: number;
  epochs: number;
}
