/**
 * A forecast's quantiles for each day ahead, with the slippage and the dividends that touch odds need.
 * The twin of forecasts/daily_quantiles.py, which explains the constants.
 */

import spec from "@spec/touches.json";
import type { Prices } from "../prices/prices";
import { cumulativeSigmas, type Quantiles } from "./distribution";

const LEAST_VARIANCE = 1e-24;

export type Bars = Pick<Prices, "open" | "high" | "low" | "close" | "adjClose">;

/** The days ahead of one close. */
export interface DailyQuantiles {
  /** The quoted price that the returns are measured from. A spot stands in for its close. */
  close: number;
  /** The prices have no highs and lows, so only a close counts as a touch. */
  closesOnly: boolean;
  /** For each day ahead. */
  quantiles: readonly Quantiles[];
  /** For each day ahead: the average log distance past a near barrier at which a stop is filled. */
  slippages: number[];
  /** For each day ahead: the cash for each share that goes ex-dividend. It is already off the quantiles. */
  dividends: number[];
}

/** Add each day's slippage to its quantiles. Give every day: it takes four for early earnings to show. */
export function dailyQuantiles(
  quantiles: readonly Quantiles[],
  bars: Bars,
  origin = bars.close.length - 1,
): DailyQuantiles {
  const { gapShare, closesOnly } = gapsOf(bars, origin);
  const variances = cumulativeSigmas(quantiles).map((sigma, day, sigmas) =>
    Math.max(sigma ** 2 - (day ? sigmas[day - 1] : 0) ** 2, LEAST_VARIANCE),
  );
  const slippages = variances.map((variance, day) => {
    if (closesOnly) return spec.closesOnly.slippage * Math.sqrt(variance);
    // Two days off, since earnings move two days in a row.
    const ordinary = variances[day >= 2 ? day - 2 : Math.min(day + 2, variances.length - 1)];
    const news = Math.max(variance - spec.newsFrom * ordinary, 0);
    const inGaps = gapShare * (variance - news) + spec.newsGapShare * news;
    return (spec.withRanges.slippage * inGaps) / Math.sqrt(variance);
  });
  return { close: bars.close[origin], closesOnly, quantiles, slippages, dividends: slippages.map(() => 0) };
}

/** Measure the share of the last year's variance that came overnight, and whether most days lack a range. */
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
