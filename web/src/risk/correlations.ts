/** How assets have moved together: each one's tie to their shared move, and what is left between pairs. */
import { normalScore } from "../forecasts/distribution";
import { choleskyRoot, dot, sum } from "../support/matrices";
import { countBelow } from "../support/sorted";
import type { Asset } from "./assets";
import { closeOn, type PriceSeries } from "./series";

export const WINDOW = 500;
/** Exchanges close at different hours, so one day's news lands on different dates. A week holds it all. */
const SPAN_ACROSS_EXCHANGES = 5;
/** Overlapping returns of five days tell about as much as a third as many separate ones. */
const WORTH_OF_OVERLAPPING = 0.3;
const NEGLIGIBLE = 1e-9;

export interface Moves {
  /** The days that they come from, and how many of those each return covers. */
  days: Int32Array;
  span: number;
  /** Each asset's log returns. NaN before it had prices. */
  returns: number[][];
}

export interface Correlations {
  /** Each asset's correlation with the securities' average move. */
  loadings: number[];
  /** The Cholesky root of the correlations that remain once that move is taken out. */
  root: number[][];
}

/** The last days up to `origin` on which all traded that had begun to, so that a young one costs the rest no history. */
function sharedDays(histories: PriceSeries[], origin: number): Int32Array {
  const oldest = histories.reduce((best, next) => (next.days[0] < best.days[0] ? next : best));
  return oldest.days
    .subarray(0, countBelow(oldest.days, origin + 1))
    .subarray(-2 * WINDOW)
    .filter((day) => histories.every(({ days }) => day < days[0] || days[countBelow(days, day)] === day))
    .slice(-WINDOW);
}

export function movesOf(assets: Asset[], origin: number): Moves {
  const priced = assets.filter(({ days }) => days.length);
  const securities = priced.filter(({ isCurrency }) => !isCurrency);
  const days = priced.length ? sharedDays(securities.length ? securities : priced, origin) : new Int32Array();
  // Where no exchange is known, trading on just the same days stands for it.
  const exchangeOf = ({ security, days: own }: PriceSeries) =>
    security.exchange || own.slice(countBelow(own, days[0]), countBelow(own, origin + 1)).join();
  const span = new Set(priced.map(exchangeOf)).size > 1 ? SPAN_ACROSS_EXCHANGES : 1;
  const returns = assets.map((asset) => {
    const closes = Array.from(days, (day) => closeOn(asset, day));
    return closes.slice(span).map((close, row) => Math.log(close / closes[row]));
  });
  return { days, span, returns };
}

/** The normal score in the middle of one of `count` equally likely steps. */
export const zScoreOfRank = (rank: number, count: number): number => normalScore((rank + 0.5) / count);

/**
 * Returns as scores. They go by rank, so that one bad row or one takeover doesn't set a correlation. Ties
 * share a score.
 */
function scoresOf(returns: number[]): number[] {
  const sorted = Float64Array.from(returns.filter(Number.isFinite)).sort();
  return returns.map((value) => {
    if (Number.isNaN(value)) return NaN;
    const first = countBelow(sorted, value);
    let last = first;
    while (sorted[last + 1] === value) last++;
    return zScoreOfRank((first + last) / 2, sorted.length);
  });
}

function unitLength(values: number[]): number[] {
  const length = Math.sqrt(dot(values, values));
  return values.map((value) => (length > NEGLIGIBLE ? value / length : 0));
}

/** A day counts half as much as one that is `halfLife` days later. */
export function correlationsOf(assets: Asset[], { returns, span }: Moves, halfLife: number): Correlations {
  const scores = returns.map(scoresOf);
  const securities = scores.filter((_, i) => !assets[i].isCurrency);
  const weights = scores[0].map((_, row, { length }) => 0.5 ** ((length - 1 - row) / halfLife));
  const shared = weights.map((_, row) => {
    const known = securities.map((own) => own[row]).filter(Number.isFinite);
    return sum(known) / (known.length || 1);
  });
  const loadings: number[] = [];
  const rests = scores.map((own) => {
    const [mine, all] = [own, shared].map((values) =>
      unitLength(values.map((value, row) => (Number.isNaN(own[row]) ? 0 : value * Math.sqrt(weights[row])))),
    );
    const loading = dot(mine, all);
    loadings.push(loading);
    return unitLength(mine.map((value, row) => value - loading * all[row]));
  });
  // With as many assets as days, half of what the pairs show is chance.
  const days = ((span > 1 ? WORTH_OF_OVERLAPPING : 1) * sum(weights) ** 2) / dot(weights, weights) || 0;
  const trust = days / (days + assets.length);
  return {
    loadings,
    root: choleskyRoot(rests.length, (i, j) => (i === j ? 1 : trust * dot(rests[i], rests[j]))),
  };
}
