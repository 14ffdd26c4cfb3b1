/**
 * What the way to each day's close is like: a forecast's quantiles, and how much the price moves in gaps.
 * The twin of forecasts/paths.py, which explains the constants.
 */

import spec from "@spec/touches.json";
import type { Prices } from "../prices/prices";
import { type Quantiles, returnAtScore } from "./distribution";

const LEAST_VARIANCE = 1e-24;

export type Bars = Pick<Prices, "open" | "high" | "low" | "close" | "adjClose">;

/** The days ahead of one close. */
export interface Paths {
  /** The quoted price that the paths start from. A spot stands in for its close. */
  close: number;
  /** The prices have no highs and lows, so only a close counts as a touch. */
  closesOnly: boolean;
  /** For each day ahead. */
  quantiles: readonly Quantiles[];
  /** For each day ahead: the average log distance past a near level at which a stop is filled. */
  slips: number[];
  /** For each day ahead: the cash for each share that goes ex-dividend. It is already off the quantiles. */
  dividends: number[];
}

/** Give every day of the forecast: it takes four for a report on the first two to show. */
export function pathsOf(quantiles: readonly Quantiles[], bars: Bars, origin = bars.close.length - 1): Paths {
  const { gapShare, closesOnly } = gapsOf(bars, origin);
  let widest = 0;
  const variances = quantiles.map((day) => {
    const before = widest;
    widest = Math.max(widest, (returnAtScore(day, 1) - returnAtScore(day, -1)) / 2);
    return Math.max(widest ** 2 - before ** 2, LEAST_VARIANCE);
  });
  const slips = variances.map((variance, day) => {
    if (closesOnly) return spec.closesOnly.slip * Math.sqrt(variance);
    // Two days off, since a report moves two days in a row.
    const ordinary = variances[day >= 2 ? day - 2 : Math.min(day + 2, variances.length - 1)];
    const surge = Math.max(variance - spec.surgeFrom * ordinary, 0);
    const inGaps = gapShare * (variance - surge) + spec.surgeGapShare * surge;
    return (spec.withRanges.slip * inGaps) / Math.sqrt(variance);
  });
  return { close: bars.close[origin], closesOnly, quantiles, slips, dividends: slips.map(() => 0) };
}

/** Over the last year: the share of variance that came overnight, and whether most days lack a range. */
function gapsOf({ open, high, low, close, adjClose }: Bars, origin: number) {
  const days = Math.min(origin, spec.gapWindow);
  let [inGaps, inAll, withRange] = [0, 0, 0];
  for (let row = origin - days + 1; row <= origin; row++) {
    if (high[row] > low[row]) withRange++;
    const byDay = Math.log(close[row] / open[row]);
    if (Number.isNaN(byDay)) continue;
    const overnight = Math.log(adjClose[row] / adjClose[row - 1]) - byDay;
    inGaps += overnight ** 2;
    inAll += overnight ** 2 + byDay ** 2;
  }
  return { gapShare: inAll > 0 ? inGaps / inAll : spec.usualGapShare, closesOnly: 2 * withRange <= days };
}
