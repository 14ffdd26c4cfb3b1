/**
 * Option premiums and implied volatilities, and a forecast in those terms. The twin of forecasts/options.py.
 * Dividends on their days follow the escrowed model: their value today is set aside, and the rest of the
 * share's price moves at random.
 */

import contract from "@spec/contract.json";
import { dot } from "../support/matrices";
import { type Quantiles, returnAtZ } from "./distribution";
import { americanValue, black, type Exchange } from "./lattice";

/** Implied volatilities are quoted by the calendar, whatever days the market is open. */
const DAYS_A_YEAR = 365;
const Z_SCORES = Array.from({ length: 801 }, (_, step) => -8 + step / 50);
const DENSITIES = Z_SCORES.map((z) => Math.exp(-(z ** 2) / 2));
const WHOLE = DENSITIES.reduce((sum, density) => sum + density);
/** Each quantile's part in the expected move. The mean distance from the median is linear in them. */
const MOVE_WEIGHTS = contract.levels.map((level) => {
  const alone = contract.levels.map((other) => Number(other === level));
  return average((z) => Math.sign(z) * returnAtZ(alone, z)) / average(Math.abs);
});
/** Of the log return to expiry. There a call costs all but a millionth of the share. */
const WIDEST_DEVIATION = 10;
const HALVINGS = 36;
/** An American option's implied volatility is found to this share of itself. */
const PRECISION = 1e-4;
/** As a share of the spot price. Under it, rounding would pass for a volatility. */
const LEAST_TIME_VALUE = 1e-10;

/** What the premiums of one expiry depend on, besides volatility. */
export interface Market {
  spot: number;
  years: number;
  /** Yearly interest, compounded continuously. */
  rate: number;
  /** Paid evenly through the year, on top of `dividends`. */
  dividendYield: number;
  /** For each payment up to expiry, the years until its ex-dividend day, and its amount for one share. */
  dividends: [years: number, amount: number][];
}

export interface Option {
  kind: "call" | "put";
  strike: number;
  american: boolean;
  market: Market;
}

/** Between two days counted from 1970. */
export function yearsBetween(origin: number, expiry: number): number {
  return (expiry - origin) / DAYS_A_YEAR;
}

/**
 * The standard deviation of the normal walk that moves as far on average as the forecast. An option struck at
 * the spot price is priced by the average move, so this is the figure to set beside it.
 */
export function expectedMove(quantiles: Quantiles): number {
  return dot(MOVE_WEIGHTS, quantiles);
}

export function yearlyVolatility(quantiles: Quantiles, years: number): number {
  return expectedMove(quantiles) / Math.sqrt(years);
}

/** Make the function that prices the option at any yearly volatility. */
export function pricerOf(option: Option): (volatility: number) => number {
  const held = atExpiry(option);
  const early = mayExerciseEarly(option) && americanValue(exchangesOf(option), dividendTimes(option.market));
  return (volatility) => {
    const deviation = volatility * Math.sqrt(option.market.years);
    return Math.max(black(held, deviation), early ? early(deviation) : 0);
  };
}

/** Find the yearly volatility at which the option is worth the premium. NaN if there is none. */
export function impliedVolatility(option: Option, premium: number): number {
  const { spot, years } = option.market;
  if (!(premium > leastPremium(option) + LEAST_TIME_VALUE * spot)) return NaN;
  const european = blackDeviation(atExpiry(option), premium) / Math.sqrt(years);
  return european && mayExerciseEarly(option) ? americanVolatility(option, premium, european) : european;
}

/** What the option is worth with no volatility at all: the best that exercising it can be sure of. */
export function leastPremium(option: Option): number {
  const early = option.american ? [0, ...dividendTimes(option.market)] : [];
  const exchanges = [atExpiry(option), ...early.map(exchangesOf(option))];
  return Math.max(0, ...exchanges.map(([received, given]) => received - given));
}

/**
 * Make the function that finds the volatility which gives a strike its average payout under the expiry's
 * forecast. The drift is taken out, so that a call does not look cheap just because stocks tend to rise.
 */
export function fairVolatilityOf(market: Market, quantiles: Quantiles): (strike: number) => number {
  const growths = Z_SCORES.map((z) => Math.exp(returnAtZ(quantiles, z)));
  const meanGrowth = dot(growths, DENSITIES) / WHOLE;
  return (quotedStrike) => {
    const [strike, share] = atExpiry({ kind: "put", strike: quotedStrike, american: false, market });
    // A call and a put have one volatility. That of the one out of the money is not lost in rounding.
    const sign = strike > share ? 1 : -1;
    let payouts = 0;
    for (let step = 0; step < growths.length; step++)
      payouts += Math.max(sign * ((share / meanGrowth) * growths[step] - strike), 0) * DENSITIES[step];
    const exchange: Exchange = [Math.min(strike, share), Math.max(strike, share)];
    return blackDeviation(exchange, payouts / WHOLE) / Math.sqrt(market.years);
  };
}

/**
 * Make the function that gives what exercising at a time exchanges. Dividends still to come go with the
 * share, so they count against the strike. At the moment of one, a call is exercised just before it, and a
 * put just after.
 */
function exchangesOf({ kind, strike, market }: Option): (time: number) => Exchange {
  const { spot, years, rate, dividendYield } = market;
  const times = dividendTimes(market);
  const values = market.dividends.map(([due, amount]) => amount * Math.exp(-rate * due));
  const moving = values.reduce((rest, value) => rest - value, spot);
  return (time) => {
    const share = moving * Math.exp(-dividendYield * years * time);
    let cash = strike * Math.exp(-rate * years * time);
    for (let paid = 0; paid < times.length; paid++)
      if (times[paid] > time || (times[paid] === time && kind === "call")) cash -= values[paid];
    return kind === "call" ? [share, cash] : [cash, share];
  };
}

/** The times of the dividends, as shares of the time to expiry. */
const dividendTimes = ({ dividends, years }: Market): number[] => dividends.map(([due]) => due / years);

/** The same for an option that is held past every dividend. */
function atExpiry(option: Option): Exchange {
  const [cash, share] = exchangesOf({ ...option, kind: "put" })(1);
  return option.kind === "call" ? [share, cash] : [cash, share];
}

/** Exercising early pays only to collect a dividend, or interest on the strike. */
function mayExerciseEarly({ american, kind, market: { rate, dividendYield, dividends } }: Option): boolean {
  return american && (kind === "call" ? dividendYield > 0 || dividends.length > 0 || rate < 0 : rate > 0);
}

/** Invert Black's formula by bisection. NaN for a premium that is too high for any volatility. */
function blackDeviation(exchange: Exchange, premium: number): number {
  let step = WIDEST_DEVIATION / 2;
  let deviation = step;
  for (let halving = 0; halving < HALVINGS; halving++) {
    step /= 2;
    deviation += black(exchange, deviation) < premium ? step : -step;
  }
  return deviation < WIDEST_DEVIATION - 2 * step ? deviation : NaN;
}

/** Search down from the European volatility by the secant method, and bisect where that strays. */
function americanVolatility(option: Option, premium: number, european: number): number {
  const premiumAt = pricerOf(option);
  const europeanAt = pricerOf({ ...option, american: false });
  const vega = (europeanAt(european * (1 + PRECISION)) - premium) / (european * PRECISION);
  let [last, lastExcess] = [european, premiumAt(european) - premium];
  let [low, high, guess] = [0, european, Math.max(european - lastExcess / vega, european / 2)];
  for (let step = 0; step < HALVINGS && Math.abs(guess - last) > PRECISION * guess; step++) {
    const excess = premiumAt(guess) - premium;
    if (excess < 0) low = guess;
    else high = guess;
    const secant = guess - (excess * (guess - last)) / (excess - lastExcess);
    [last, lastExcess] = [guess, excess];
    guess = secant > low && secant <= high * (1 + PRECISION) ? secant : (low + high) / 2;
  }
  return guess;
}

/** Average over the standard normal distribution. */
function average(valueAt: (z: number) => number): number {
  return Z_SCORES.reduce((sum, z, step) => sum + valueAt(z) * DENSITIES[step], 0) / WHOLE;
}
