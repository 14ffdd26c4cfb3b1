import contract from "@spec/contract.json";
import { type Listing, loadRecentPrices } from "../../store/catalogue";
import type { Prices } from "../../prices/prices";
import { chanceBelow } from "../../forecasts/distribution";
import { type Forecast, forecastMany, type Model } from "../../engine/engine";
import { quantilesAt } from "../../forecasts/forecast";
import { checkLength } from "../../forecasts/windows";

const GROUP = 50;

export interface Row {
  listing: Listing;
  /** Its forecast, from the last day but one and from the last; or why there is none. */
  forecast?: Forecast;
  problem?: string;
  close: number;
  move: number;
  /** The chance, as forecast the day before, of a move at least this far from the middle. */
  tailChance: number;
}

function rowOf(listing: Listing, forecast: Forecast): Row {
  const { close, adjClose } = forecast.prices;
  const last = close.length - 1;
  const logReturn = Math.log(adjClose[last] / adjClose[last - 1]);
  const below = forecast.origins.length > 1 ? chanceBelow(quantilesAt(forecast, 1), logReturn) : NaN;
  return {
    listing,
    forecast,
    close: close[last],
    move: Math.expm1(logReturn),
    tailChance: 2 * Math.min(below, 1 - below),
  };
}

async function load(listing: Listing): Promise<Prices | Error> {
  try {
    const prices = await loadRecentPrices(listing);
    checkLength(prices);
    return prices;
  } catch (error) {
    return error as Error;
  }
}

/** The rows, a group at a time. One symbol that can't be loaded doesn't stop the rest. */
export async function* forecastRows(
  model: Model,
  listings: Listing[],
  signal: AbortSignal,
): AsyncGenerator<Row[]> {
  const loadFrom = (start: number) => Promise.all(listings.slice(start, start + GROUP).map(load));
  let next = loadFrom(0);
  for (let start = 0; start < listings.length; start += GROUP) {
    const loaded = await next;
    next = loadFrom(start + GROUP);
    const jobs = loaded.flatMap((prices) => {
      if (prices instanceof Error) return [];
      const last = prices.days.length - 1;
      return { prices, origins: last < contract.minRows ? [last] : [last - 1, last] };
    });
    const forecasts = await forecastMany(model, jobs, signal);
    yield loaded.map((prices, i) =>
      prices instanceof Error
        ? { listing: listings[start + i], problem: prices.message, close: NaN, move: NaN, tailChance: NaN }
        : rowOf(listings[start + i], forecasts.shift() as Forecast),
    );
  }
}
