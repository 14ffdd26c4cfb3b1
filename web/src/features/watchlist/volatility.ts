/** A symbol's recent volatility, and how it compares with its own past year. */
import { yearOf } from "../../forecasts/horizons";
import type { Prices } from "../../prices/prices";
import { count } from "../../support/lists";

export const VOLATILITY_DAYS = 20;

export interface RecentVolatility {
  /** That of the last `VOLATILITY_DAYS`, as a yearly figure. */
  volatility: number;
  /** The share of the past year's days on which it was lower. NaN with under half a year of them. */
  volatilityPercentile: number;
}

export function recentVolatility(prices: Pick<Prices, "days" | "adjClose">): RecentVolatility {
  const year = yearOf(prices);
  const closes = prices.adjClose.subarray(-(year + VOLATILITY_DAYS + 1));
  let total = 0;
  const totals = Float64Array.from(
    closes,
    (close, row) => (total += row && Math.log(close / closes[row - 1]) ** 2),
  );
  const variances = totals
    .subarray(VOLATILITY_DAYS)
    .map((upTo, row) => (upTo - totals[row]) / VOLATILITY_DAYS);
  const [earlier, latest] = [variances.subarray(0, -1), variances[variances.length - 1]];
  return {
    volatility: Math.sqrt(latest * year),
    volatilityPercentile:
      earlier.length < year / 2 ? NaN : count(earlier, (each) => each < latest) / earlier.length,
  };
}
