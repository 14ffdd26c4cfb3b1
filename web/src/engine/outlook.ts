import contract from "@spec/contract.json";
import { datesAhead } from "../prices/calendars";
import { band, odds, type Odds } from "../forecasts/distribution";
import { oddsAt, quantilesAt, reachOf } from "../forecasts/forecast";
import type { Forecast } from "./engine";

/** One day ahead of a forecast, in prices on the scale of the origin's quoted close. */
export interface DayAhead {
  horizon: number;
  day: number;
  /** The exchange's holidays are unknown, so the day is a guess. */
  approximate: boolean;
  odds: Odds;
  /** Log returns at the contract's levels. Empty from a classifier, whose prices are all NaN. */
  quantiles: number[];
  middle: number;
  /** The central range with this chance, in percent. */
  range(percent: number): [low: number, high: number];
  /** The close that followed, if it is known. */
  actual?: number;
}

/** What a forecast says from its `index`-th origin, day by day, for `days` or as far as it reaches. */
export function daysAhead(forecast: Forecast, index = 0, days = contract.defaultHorizon): DayAhead[] {
  const { prices } = forecast;
  const length = Math.min(days, reachOf(forecast));
  const origin = forecast.origins[index];
  const isOdds = forecast.output === "odds";
  const known = prices.days.subarray(origin + 1);
  const ahead = datesAhead(prices, length);
  const priceAt = (logReturn: number) => prices.close[origin] * Math.exp(logReturn);
  return Array.from({ length }, (_, i) => {
    const quantiles = isOdds ? [] : quantilesAt(forecast, i + 1, index);
    const isKnown = i < known.length;
    return {
      horizon: i + 1,
      day: isKnown ? known[i] : ahead.days[i - known.length],
      approximate: !isKnown && ahead.approximate,
      odds: isOdds ? oddsAt(forecast, i + 1, index) : odds(quantiles),
      quantiles,
      middle: priceAt(quantiles[contract.levels.indexOf(0.5)]),
      range: (percent) => band(quantiles, percent).map(priceAt) as [number, number],
      actual: isKnown
        ? priceAt(Math.log(prices.adjClose[origin + i + 1] / prices.adjClose[origin]))
        : undefined,
    };
  });
}
