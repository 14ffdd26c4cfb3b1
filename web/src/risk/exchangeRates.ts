/** Exchange rates and their risk: from currency series where there are some, and else as typed. */
import contract from "@spec/contract.json";
import markets from "@spec/markets.json";
import { rates as RULES } from "@spec/risk.json";
import type { Asset } from "./assets";
import { chainOf, type Leg, rateOf, type Rates } from "./currencies";
import { dailyVolatility } from "./market";
import { closeOn, FEWEST_COMMON_DAYS, type PriceSeries, OLDEST_PRICE_DAYS } from "./series";

const CODE = `(${markets.currencies})`;
/** EURUSD=X, EUR/USD and EUR_USD; and Yahoo's JPY=X, which is the price of a dollar. */
const PAIR = new RegExp(`^(?:${CODE}[-/_]?${CODE}(?:=?X)?|${CODE}=X)$`);
/** Currencies that their issuers hold to another. */
const PEGS: Record<string, string> = RULES.pegs;

/** Each history under its `pairOf`. */
export type RateSeries = ReadonlyMap<string, PriceSeries>;

export interface ExchangeRate {
  /** What one of the currency is worth in the total's. */
  rate: number;
  /** The day of a rate that comes from series. Undefined for a typed one. */
  day?: number;
  /** The rates that it comes from. There are several if it is crossed through another currency. */
  legs: Leg[];
  asset: Asset;
  /** How far it moves in a year, where no series shows that. */
  assumedVolatility?: number;
}

/** The two currencies that a symbol prices, if it is an exchange rate: the first in the second. */
export function pairIn(symbol: string): [from: string, to: string] | undefined {
  const [, from = "USD", to, perDollar] = PAIR.exec(symbol.toUpperCase()) ?? [];
  return (to ?? perDollar) ? [from, to ?? perDollar] : undefined;
}

function ratesOn(series: RateSeries, day: number): Rates {
  const rates = [...series].map(([pair, history]) => [pair, closeOn(history, day)] as const);
  return new Map(rates.filter(([, rate]) => rate));
}

/** One currency in another, on every day that a chain of series links them. */
function crossed(series: RateSeries, from: string, to: string): PriceSeries {
  const own = [...series].filter(([pair]) => pair.split("/").includes(from));
  const days = Int32Array.from(new Set(own.flatMap(([, history]) => [...history.days]))).sort();
  const rates = Float64Array.from(days, (day) => rateOf(from, to, ratesOn(series, day)) ?? NaN);
  return {
    security: { exchange: "24/5" },
    days: days.filter((_, row) => rates[row]),
    adjClose: rates.filter(Boolean),
  };
}

/** An exchange rate as an asset. It is taken to wander with no drift, by this much a day. */
export function currencyAsset(history: PriceSeries, volatility: number): Asset {
  const values = Float64Array.from(contract.normalScores, (score) => score * volatility);
  const forecast = { output: "quantiles" as const, origins: [0], horizons: [1], values };
  return { ...history, isCurrency: true, forecast };
}

/** A current series comes before a typed rate, and that before an old series. Undefined with none of them. */
export function exchangeRateOf(
  from: string,
  to: string,
  day: number,
  series: RateSeries,
  typed: Rates,
): ExchangeRate | undefined {
  const history = crossed(series, from, to);
  const known = history.days.filter((one) => one <= day);
  const age = day - (known.at(-1) ?? -Infinity);
  const withTyped = new Map([...ratesOn(series, day), ...typed]);
  const byHand = age > OLDEST_PRICE_DAYS ? rateOf(from, to, withTyped) : undefined;
  // Offline, a series that is months old is still nearer the truth than leaving holdings out.
  const rate = byHand ?? closeOn(history, day, RULES.oldestDays);
  if (!rate) return undefined;
  const isPegged = (PEGS[from] ?? from) === (PEGS[to] ?? to);
  const usual = isPegged ? RULES.peggedYearlyVolatility : RULES.usualYearlyVolatility;
  const assumedVolatility = known.length < FEWEST_COMMON_DAYS ? usual : undefined;
  const volatility = assumedVolatility
    ? assumedVolatility / Math.sqrt(contract.year)
    : dailyVolatility(history, day);
  return {
    rate,
    legs: chainOf(from, to, byHand ? withTyped : ratesOn(series, day - age)) ?? [],
    day: byHand ? undefined : day - age,
    asset: currencyAsset(history, volatility),
    assumedVolatility,
  };
}
