/**
 * Turn a model's forecast of total return into one of the quoted price, starting at the price now. The
 * twin of forecasts/quoted.py. Dividends come off here and nowhere else.
 */
import { type ExpectedDividends, expectedDividends } from "../prices/dividends";
import type { Prices } from "../prices/prices";
import { type ModelOutputs, quantilesAt, reachOf } from "./forecast";
import { type DailyQuantiles, dailyQuantiles } from "./dailyQuantiles";

/** What the user says in place of what the prices show. */
export interface Overrides {
  /** The price now, in the unit of the quoted close. */
  spot?: number;
  dividendYield?: number;
}

export interface QuotedForecast {
  prices: Prices;
  /** The row that it was made from. */
  origin: number;
  spot?: number;
  /** The price that answers and percentages start from: the spot, or else the origin's close. */
  start: number;
  dividends: ExpectedDividends;
  /** For each day ahead, the quoted price's log returns from `start`. Each is empty from a classifier. */
  quantiles: number[][];
  /** The same with dividends put back, for volatilities and fair values. */
  totalReturns: number[][];
}

/** Whether a forecast starts from the last row, and so is no look back. */
export const isLatest = ({ origin, prices }: QuotedForecast): boolean => origin === prices.days.length - 1;

type Made = ModelOutputs & { prices: Prices };

/**
 * Take the expected dividends off a forecast from its last origin, for `days` or as far as it reaches. With a
 * spot, give it `fromSpot`'s.
 */
export function quoted(forecast: Made, days: number, overrides: Overrides = {}): QuotedForecast {
  const { drops, ...basis } = basisOf(forecast, Math.min(days, reachOf(forecast)), overrides);
  const totalReturns = drops.map((_, day) =>
    forecast.output === "odds" ? [] : quantilesAt(forecast, day + 1, forecast.origins.length - 1),
  );
  const quantiles = totalReturns.map((returns, day) => returns.map((logReturn) => logReturn - drops[day]));
  return { ...basis, quantiles, totalReturns };
}

/** One day's quantiles of `quoted`, which is far quicker over many symbols. Not for a classifier. */
export function quotedAt(forecast: Made, horizon: number, overrides: Overrides = {}): number[] {
  const drop = basisOf(forecast, horizon, overrides).drops[horizon - 1];
  return quantilesAt(forecast, horizon, forecast.origins.length - 1).map((logReturn) => logReturn - drop);
}

/** Where a forecast starts, its dividends, and how far they have lowered the log price by each day. */
function basisOf({ prices, origins }: Made, days: number, { spot, dividendYield }: Overrides) {
  const origin = origins[origins.length - 1];
  const start = spot ?? prices.close[origin];
  const dividends = expectedDividends(prices, origin, days, spot, dividendYield);
  let paid = 0;
  return {
    prices,
    origin,
    spot,
    start,
    dividends,
    drops: dividends.amounts.map((amount) => (paid += amount) / start),
  };
}

/** The quoted price's daily quantiles, with their dividends. Not for a classifier. */
export const quotedDailyQuantiles = ({
  quantiles,
  prices,
  origin,
  start,
  dividends,
}: QuotedForecast): DailyQuantiles => ({
  ...dailyQuantiles(quantiles, prices, origin),
  close: start,
  dividends: dividends.amounts,
});
