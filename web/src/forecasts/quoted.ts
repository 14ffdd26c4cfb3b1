/**
 * From a model's forecast of total return to a forecast of the quoted price, starting at the price now. The
 * twin of forecasts/quoted.py. Dividends come off here and nowhere else.
 */
import { type ExpectedDividends, expectedDividends } from "../prices/dividends";
import type { Prices } from "../prices/prices";
import { type ModelOutputs, quantilesAt, reachOf } from "./forecast";
import { type Paths, pathsOf } from "./paths";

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

/** Take the expected dividends off a forecast from its last origin, for `days` or as far as it reaches. */
export function quoted(
  forecast: ModelOutputs & { prices: Prices },
  days: number,
  { spot, dividendYield }: Overrides = {},
): QuotedForecast {
  const { prices, origins, output } = forecast;
  const [index, length] = [origins.length - 1, Math.min(days, reachOf(forecast))];
  const origin = origins[index];
  const start = spot ?? prices.close[origin];
  const dividends = expectedDividends(prices, origin, length, spot, dividendYield);
  const totalReturns = Array.from({ length }, (_, day) =>
    output === "odds" ? [] : quantilesAt(forecast, day + 1, index),
  );
  let drop = 0;
  const quantiles = totalReturns.map((returns, day) => {
    drop += dividends.amounts[day] / start;
    return returns.map((logReturn) => logReturn - drop);
  });
  return { prices, origin, spot, start, dividends, quantiles, totalReturns };
}

/** The quoted price's paths, with their dividends. Not for a classifier. */
export const quotedPaths = ({ quantiles, prices, origin, start, dividends }: QuotedForecast): Paths => ({
  ...pathsOf(quantiles, prices, origin),
  close: start,
  dividends: dividends.amounts,
});
