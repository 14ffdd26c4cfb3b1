/** What a model said from some rows of one symbol, and how to read it on any day within its reach. */
import contract from "@spec/contract.json";
import { normalScore, odds, type Odds } from "./distribution";
import type { Signature } from "./signature";

const MEDIAN = contract.levels.indexOf(0.5);
const LEAST_VARIANCE = 1e-30;

type Numbers = Float32Array | Float64Array;

/** A model's outputs for some rows of one symbol. */
export interface ModelOutputs extends Pick<Signature, "output" | "horizons"> {
  /** Rows of the prices, rising. */
  origins: number[];
  /** (origins, horizons, levels) as log returns at the contract's levels, or (origins, horizons, 3) odds. */
  values: Numbers;
  /** (origins, days): the standard deviation of each coming day's own log return, if the model says. */
  sigmas?: Numbers;
  /** (origins, days): each coming day's sigma over an ordinary day's, if the model says. */
  multipliers?: Numbers;
}

/** How many trading days ahead a forecast, or a model's card, reaches. */
export const reachOf = ({ horizons }: Pick<Signature, "horizons">): number => horizons[horizons.length - 1];

/** The part of a per-origin array that belongs to the `index`-th origin. */
export function partOf({ origins }: ModelOutputs, values: Numbers, index: number): Numbers {
  const width = values.length / origins.length;
  return values.subarray(index * width, (index + 1) * width);
}

/** The variance that has built up by each of the coming `days`, on any scale. */
export function clockOf(outputs: ModelOutputs, days: number, index = 0): Float64Array {
  const sigmas = outputs.sigmas && partOf(outputs, outputs.sigmas, index);
  const clock = new Float64Array(days);
  for (let day = 0, total = 0; day < days; day++) {
    clock[day] = total += sigmas ? sigmas[day] ** 2 + LEAST_VARIANCE : 1;
  }
  return clock;
}

function rowOf(outputs: ModelOutputs, row: number, index: number): number[] {
  const own = partOf(outputs, outputs.values, index);
  const width = own.length / outputs.horizons.length;
  return Array.from(own.subarray(row * width, (row + 1) * width));
}

/** The first horizon at or after a day. */
function rowFor(outputs: ModelOutputs, horizon: number): number {
  const row = outputs.horizons.findIndex((day) => day >= horizon);
  if (row < 0) throw new Error(`This model forecasts no further than trading day ${reachOf(outputs)}.`);
  return row;
}

/**
 * The log-return quantiles `horizon` days after the `index`-th origin. Not for a classifier. Between two
 * horizons the median and the shape are linear in days, and the width follows the clock, so earnings widen
 * their own day and none before it.
 */
export function quantilesAt(outputs: ModelOutputs, horizon: number, index = 0): number[] {
  const upper = rowFor(outputs, horizon);
  const [end, after] = [outputs.horizons[upper], rowOf(outputs, upper, index)];
  if (end === horizon) return after;
  // Before the first horizon, the median starts from zero and the shape is the first's.
  const [start, before] = upper
    ? [outputs.horizons[upper - 1], rowOf(outputs, upper - 1, index)]
    : [0, after];
  const clock = clockOf(outputs, end, index);
  const share = (horizon - start) / (end - start);
  const [fromBefore, fromAfter] = [start || end, end].map((day) =>
    Math.sqrt(clock[horizon - 1] / clock[day - 1]),
  );
  const median = (upper && (1 - share) * before[MEDIAN]) + share * after[MEDIAN];
  return after.map(
    (quantile, level) =>
      median +
      (1 - share) * (before[level] - before[MEDIAN]) * fromBefore +
      share * (quantile - after[MEDIAN]) * fromAfter,
  );
}

export function oddsAt(outputs: ModelOutputs, horizon: number, index = 0): Odds {
  return outputs.output === "odds"
    ? (rowOf(outputs, rowFor(outputs, horizon), index) as Odds)
    : odds(quantilesAt(outputs, horizon, index));
}

/** (..., levels) -> (..., the contract's levels), linear in normal scores between and beyond the model's own. */
export function atCommonLevels(quantiles: Float32Array, levels: number[]): Float32Array {
  if (`${levels}` === `${contract.levels}`) return quantiles;
  const scores = levels.map(normalScore);
  const common = contract.normalScores.map((score) => {
    let upper = 1;
    while (upper < scores.length - 1 && scores[upper] < score) upper++;
    return { upper, share: (score - scores[upper - 1]) / (scores[upper] - scores[upper - 1]) };
  });
  return Float32Array.from({ length: (quantiles.length / levels.length) * common.length }, (_, i) => {
    const { upper, share } = common[i % common.length];
    const place = Math.floor(i / common.length) * levels.length + upper;
    return (1 - share) * quantiles[place - 1] + share * quantiles[place];
  });
}
