/**
 * A forecast in an option trader's terms. The twin of forecasts/options.py.
 * Options are priced as European ones on a share that pays no dividend.
 */

import contract from "@spec/contract.json";
import { dot } from "../support/matrices";
import { normalChance, type Quantiles, returnAtScore } from "./distribution";

/** Implied volatilities are quoted by the calendar, whatever days the market is open. */
const DAYS_A_YEAR = 365;
const SCORES = Array.from({ length: 801 }, (_, step) => -8 + step / 50);
const DENSITIES = SCORES.map((score) => Math.exp(-(score ** 2) / 2));
const WHOLE = DENSITIES.reduce((sum, density) => sum + density);
/** Each quantile's part in the expected move. The mean distance from the median is linear in them. */
const MOVE_WEIGHTS = contract.levels.map((level) => {
  const alone = contract.levels.map((other) => Number(other === level));
  return average((score) => Math.sign(score) * returnAtScore(alone, score)) / average(Math.abs);
});
/** Of the log return to expiry. There a call costs all but a millionth of the share. */
const WIDEST_SPREAD = 10;
const HALVINGS = 40;
/** As a share of the close. Under it, rounding would pass for a volatility. */
const LEAST_TIME_VALUE = 1e-10;

export interface Option {
  kind: "call" | "put";
  strike: number;
  close: number;
  years: number;
  /** Yearly interest, compounded continuously. */
  rate?: number;
}

/** Between two days counted from 1970. */
export function yearsBetween(origin: number, expiry: number): number {
  return (expiry - origin) / DAYS_A_YEAR;
}

/**
 * The spread of the normal walk that moves as far on average as the forecast. An option struck at the last
 * close is priced by the average move, so this is the figure to set beside it.
 */
export function expectedMove(quantiles: Quantiles): number {
  return dot(MOVE_WEIGHTS, quantiles);
}

export function yearlyVolatility(quantiles: Quantiles, years: number): number {
  return expectedMove(quantiles) / Math.sqrt(years);
}

/** Black and Scholes's price. */
export function premiumAt(option: Option, volatility: number): number {
  const { sign, strike } = today(option);
  const spread = volatility * Math.sqrt(option.years);
  const above = Math.log(option.close / strike) / spread + spread / 2;
  return sign * (option.close * normalChance(sign * above) - strike * normalChance(sign * (above - spread)));
}

/** The yearly volatility at which the option is worth the premium. NaN if there is none. */
export function impliedVolatility(option: Option, premium: number): number {
  const { sign, strike } = today(option);
  const highest = WIDEST_SPREAD / Math.sqrt(option.years);
  const least = Math.max(sign * (option.close - strike), 0) + LEAST_TIME_VALUE * option.close;
  if (!(premium > least && premium < premiumAt(option, highest))) return NaN;
  let step = highest / 2;
  let volatility = step;
  for (let halving = 0; halving < HALVINGS; halving++) {
    step /= 2;
    volatility += premiumAt(option, volatility) < premium ? step : -step;
  }
  return volatility;
}

/**
 * The average payout under the forecast for the expiry. The forecast's drift is taken out, so that a call
 * does not look cheap just because stocks tend to rise.
 */
export function fairPremium(option: Option, quantiles: Quantiles): number {
  const { sign, strike } = today(option);
  const growth = (score: number) => Math.exp(returnAtScore(quantiles, score));
  const start = option.close / average(growth);
  return average((score) => Math.max(sign * (start * growth(score) - strike), 0));
}

function today({ kind, strike, years, rate = 0 }: Option) {
  return { sign: kind === "call" ? 1 : -1, strike: strike * Math.exp(-rate * years) };
}

/** Over a normal score. */
function average(valueAt: (score: number) => number): number {
  return SCORES.reduce((sum, score, step) => sum + valueAt(score) * DENSITIES[step], 0) / WHOLE;
}
