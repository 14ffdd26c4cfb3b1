import { type BigDay, bigDays } from "../forecasts/bigDays";
import { yearOf } from "../forecasts/horizons";
import { quoted, type QuotedForecast } from "../forecasts/quoted";
import { fromSpot } from "../forecasts/spot";
import type { Prices } from "../prices/prices";
import { type DayAhead, daysAhead } from "./daysAhead";
import { forecast, type Model } from "./engine";

/** One symbol's forecast of the quoted price, day by day. It is all that a chart needs. */
export interface DailyForecast extends QuotedForecast {
  model: Model;
  /** The origin's quoted close. Answers start from `start`. */
  close: number;
  /** As far as the model sees, up to a year. */
  days: DayAhead[];
  bigDays: BigDay[];
}

/** Forecast from the close of the row `origin`, by default the last, or from `spot`, the price now. */
export async function dailyForecast(
  model: Model,
  prices: Prices,
  { origin, spot, dividendYield }: { origin?: number; spot?: number; dividendYield?: number } = {},
): Promise<DailyForecast> {
  const made = await (spot
    ? fromSpot((each) => forecast(model, each), prices, spot)
    : forecast(model, prices, [origin ?? prices.days.length - 1]));
  const quote = quoted(made, yearOf(prices), { spot, dividendYield });
  return {
    ...quote,
    model,
    close: prices.close[quote.origin],
    days: daysAhead(made, quote),
    bigDays: bigDays(made, quote.quantiles.length),
  };
}
