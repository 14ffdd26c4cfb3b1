/**
 * The rate, dividends and exercise style that options are priced with, and plausible alternatives. The twin
 * of forecasts/answers/assumptions.py.
 */
import { indices } from "@spec/chains.json";
import spec from "@spec/options.json";
import { dayNumber } from "../../prices/calendars";
import type { Prices } from "../../prices/prices";
import { mayBeShare } from "../../prices/security";
import { sessionsAfter } from "../horizons";
import { type Market, yearsBetween } from "../options";
import type { QuotedForecast } from "../quoted";
import { type Interest, interestFor } from "./interest";

export type Exercise = "american" | "european";

export interface Assumptions {
  american: boolean;
  interest: Interest;
  /** Undefined where it is unknown. The figures then assume none. */
  dividendYield?: number;
  /** The one that the figures are worked out in. */
  market: Market;
  /** With the rate and the yield at the ends of their ranges: the best for calls, and the best for puts. */
  plausible: Market[];
  /** The same, but trusting a recent built-in rate. */
  likely: Market[];
  /** With known dividends a little earlier, a little later, or counted the other usual way. */
  otherDividendDays: Market[];
}

const distinct = (markets: Market[]): Market[] => [
  ...new Map(markets.map((market) => [JSON.stringify(market), market])).values(),
];

/** Fill in the rate and the style of exercise where they weren't typed, and place the dividends. */
export function assumptionsFor(
  forecast: QuotedForecast,
  horizon: number,
  typed: { interest?: number; exercise?: Exercise } = {},
): Assumptions {
  const { prices, origin, dividends } = forecast;
  const { security } = prices;
  const interest = interestFor(security.currency, prices.days[origin], typed.interest);
  const [market, ...others] = dividendSchedules(forecast, horizon, interest.rate);
  const isUnknown = dividends.basis === "unknown" && security.kind !== "future";
  const [leastYield, mostYield] = isUnknown ? spec.unknownYields : [];

  function moved(start: Market, rate: number, dividendYield = start.dividendYield): Market {
    // A future costs nothing to hold, which comes to the same as a yield equal to the interest.
    return { ...start, rate, dividendYield: security.kind === "future" ? rate : dividendYield };
  }
  const ends = (start: Market, [low, high]: [number, number]) =>
    distinct([moved(start, high, leastYield), moved(start, low, mostYield)]);

  const plausible = ends(market, interest.plausible);
  return {
    american: typed.exercise ? typed.exercise === "american" : isAmerican(forecast.prices),
    interest,
    dividendYield: isUnknown ? undefined : dividends.yearlyYield,
    market: moved(market, interest.rate),
    plausible,
    likely: interest.basis === "recent" ? ends(market, [interest.rate, interest.rate]) : plausible,
    otherDividendDays: others.flatMap((other) => ends(other, interest.plausible)),
  };
}

/** Make the same change to every market that could be true. */
export function withMarkets(assumed: Assumptions, change: (market: Market) => Market): Assumptions {
  const plausible = distinct(assumed.plausible.map(change));
  return {
    ...assumed,
    market: change(assumed.market),
    plausible,
    likely: assumed.likely === assumed.plausible ? plausible : distinct(assumed.likely.map(change)),
    otherDividendDays: distinct(assumed.otherDividendDays.map(change)),
  };
}

/** A file of an index's prices seldom says that it is one, so its symbol counts too. */
const isAmerican = ({ symbol, security }: Prices): boolean =>
  mayBeShare(security) && !indices.includes(symbol) && !spec.europeanCurrencies.includes(security.currency);

/**
 * List the ways that the dividends may fall, the chosen one first. Learned dividends fall on their days. A
 * typed yield is paid evenly, as on any option calculator.
 */
function dividendSchedules(forecast: QuotedForecast, horizon: number, rate: number): Market[] {
  const { prices, origin, start, dividends } = forecast;
  const today = prices.days[origin];
  const years = yearsBetween(today, sessionsAfter(prices, origin, horizon)[horizon - 1]);
  const market: Market = { spot: start, years, rate, dividendYield: 0, dividends: [] };

  function onDays(daysLate: number): Market {
    const payments: Market["dividends"] = dividends.coming.map(({ date, amount }) => [
      yearsBetween(today, Math.max(dayNumber(date) + daysLate, today + 1)),
      amount,
    ]);
    return { ...market, dividends: payments.filter(([due]) => due <= years) };
  }

  const evenly = { ...market, dividendYield: dividends.yearlyYield };
  if (!dividends.coming.length) return [evenly];
  const first = dividends.basis === "typed" ? [evenly, onDays(0)] : [onDays(0), evenly];
  return distinct([...first, onDays(-spec.dividendShiftDays), onDays(spec.dividendShiftDays)]);
}
