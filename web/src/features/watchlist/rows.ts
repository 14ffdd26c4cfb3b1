import contract from "@spec/contract.json";
import { type Listing, loadRecentPrices } from "../../store/catalogue";
import type { Prices } from "../../prices/prices";
import { chanceBelow } from "../../forecasts/distribution";
import { type Forecast, forecastMany, type Model } from "../../engine/engine";
import { quantilesAt } from "../../forecasts/forecast";
import { bigDays } from "../../forecasts/bigDays";
import { checkLength } from "../../forecasts/windows";
import { spansOf } from "../../navigation/chosenDay";
import { isoDate } from "../../prices/calendars";
import { timing } from "../../prices/earnings";
import type { EarningsDate } from "../../prices/security";
import { nameOfGuess } from "../../widgets/forecast/markedDays";
import { type RecentVolatility, recentVolatility } from "./volatility";

const GROUP = 50;

interface NextEarnings extends EarningsDate {
  /** A source's estimate is a span of days. A guess is the model's, from when past large moves came. */
  basis: "known" | "estimate" | "guess";
}

export interface Row extends RecentVolatility {
  listing: Listing;
  /** Its forecast, from the last day but one and from the last; or why there is none. */
  forecast?: Forecast;
  problem?: string;
  close: number;
  currency: string;
  move: number;
  weekMove: number;
  earnings?: NextEarnings;
  /** The chance, as forecast the day before, of a move at least this far from the middle. */
  tailChance: number;
}

const NO_FIGURES = {
  ...{ close: NaN, currency: "", move: NaN, weekMove: NaN, tailChance: NaN },
  ...{ volatility: NaN, volatilityPercentile: NaN },
};

/** The earnings whose move is next after the last close. */
function nextEarnings(forecast: Forecast): NextEarnings | undefined {
  const { days, security } = forecast.prices;
  const known = security.earnings.find((earnings) => timing(earnings, days[days.length - 1]) !== "before");
  if (known) return { ...known, basis: known.first === known.last ? "known" : "estimate" };
  const guess = bigDays(forecast, spansOf(forecast.prices).quarter, forecast.origins.length - 1).find(
    ({ day }) => nameOfGuess(forecast, day) === "Likely earnings",
  );
  return guess && { first: isoDate(guess.day), last: isoDate(guess.day), time: "before", basis: "guess" };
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
    currency: forecast.prices.security.currency,
    move: Math.expm1(logReturn),
    weekMove: adjClose[last] / adjClose[last - spansOf(forecast.prices).week] - 1,
    ...recentVolatility(forecast.prices),
    earnings: nextEarnings(forecast),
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
        ? { listing: listings[start + i], problem: prices.message, ...NO_FIGURES }
        : rowOf(listings[start + i], forecasts.shift() as Forecast),
    );
  }
}
