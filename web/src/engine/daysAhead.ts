import contract from "@spec/contract.json";
import { datesAhead } from "../prices/calendars";
import { withoutSplits } from "../prices/quotedSplits";
import { band, odds, type Odds } from "../forecasts/distribution";
import { oddsAt } from "../forecasts/forecast";
import { quoted, type QuotedForecast } from "../forecasts/quoted";
import type { Forecast } from "./engine";

/** One day ahead of a forecast, in prices on the scale of the origin's quoted close. */
export interface DayAhead {
  horizon: number;
  day: number;
  /** The exchange's holidays are unknown, so the day is a guess. */
  approximate: boolean;
  odds: Odds;
  /** The quoted price's log returns at the contract's levels. Empty from a classifier, whose prices are all NaN. */
  quantiles: number[];
  /** The same with dividends put back. */
  totalReturns: number[];
  middle: number;
  /** The central range with this chance, in percent. */
  range(percent: number): [low: number, high: number];
  /** The quoted close that followed, if it is known, with any split since undone. */
  actual?: number;
}

/** What a forecast says from its last origin, day by day. By default it is of the quoted price for a month. */
export function daysAhead(
  forecast: Forecast,
  { prices, origin, start, quantiles, totalReturns }: QuotedForecast = quoted(
    forecast,
    contract.defaultHorizon,
  ),
): DayAhead[] {
  const known = prices.days.subarray(origin + 1);
  const ahead = datesAhead(prices, quantiles.length);
  const closes = withoutSplits(prices, origin);
  const priceAt = (logReturn: number) => start * Math.exp(logReturn);
  return quantiles.map((returns, i) => {
    const isKnown = i < known.length;
    return {
      horizon: i + 1,
      day: isKnown ? known[i] : ahead.days[i - known.length],
      approximate: !isKnown && ahead.approximate,
      odds: returns.length ? odds(returns) : oddsAt(forecast, i + 1, forecast.origins.length - 1),
      quantiles: returns,
      totalReturns: totalReturns[i],
      middle: priceAt(returns[contract.levels.indexOf(0.5)]),
      range: (percent) => band(returns, percent).map(priceAt) as [number, number],
      actual: isKnown ? closes[origin + i + 1] : undefined,
    };
  });
}
