/**
 * What a position gains or loses at expiry, at each price. The twin of forecasts/answers/payoff.py. The
 * profit is a straight line between one strike and the next, so its limits and breakevens are exact.
 */
import { isOption, type Leg } from "./legs";

/** Of the position's size. Beyond them lies the rounding of floats, which would tilt a flat line. */
const DIGITS = 12;

export type PriceRange = [low: number, high: number];

/** A position's profit at expiry, in the unit that the prices are quoted in. */
export interface Payoff {
  cost: number;
  /** Zero, and each strike in rising order. */
  prices: number[];
  /** At each of `prices`. */
  profits: number[];
  /** The profit for each unit of price above the highest strike. */
  lastSlope: number;
  profitAt(price: number): number;
}

/** The number of shares that a leg stands for, which is negative where it is sold. */
export const sharesIn = (leg: Leg, multiplier: number): number =>
  leg.quantity * (isOption(leg) ? multiplier : 1);

/** Work out the payoff of legs that cost `paid` for each share, and bring in `income` on the way. */
export function payoffOf(legs: Leg[], paid: number[], multiplier: number, income = 0): Payoff {
  const total = (forEachShare: (leg: Leg, price: number) => number) =>
    legs.reduce((sum, leg, i) => sum + sharesIn(leg, multiplier) * forEachShare(leg, paid[i]), 0);
  const size = total((leg, price) => Math.sign(leg.quantity) * (leg.strike + price));
  const steps = 10 ** (DIGITS - Math.ceil(Math.log10(size)));
  const rounded = (amount: number) => Math.round(amount * steps) / steps + 0;
  const cost = total((_, price) => price);

  function profitAt(price: number): number {
    const worth = total(({ kind, strike }) => Math.max(kind === "put" ? strike - price : price - strike, 0));
    return rounded(worth + income - cost);
  }

  const prices = [...new Set([0, ...legs.map(({ strike }) => strike)])].sort((a, b) => a - b);
  const lastSlope = Number(total(({ kind }) => Number(kind !== "put")).toFixed(8));
  return { cost: rounded(cost), prices, profits: prices.map(profitAt), lastSlope, profitAt };
}

export const maxProfit = ({ lastSlope, profits }: Payoff): number =>
  lastSlope > 0 ? Infinity : Math.max(...profits);

export const maxLoss = ({ lastSlope, profits }: Payoff): number =>
  lastSlope < 0 ? Infinity : Math.max(0, -Math.min(...profits));

/** The prices at which a profit or a loss begins. */
export function breakevensOf(payoff: Payoff): number[] {
  const ends = new Set([...rangesWhere(payoff, 1), ...rangesWhere(payoff, -1)].flat());
  return [...ends].filter((end) => end > 0 && end < Infinity).sort((a, b) => a - b);
}

/** The prices that give a profit, for a `sign` of 1, or a loss, for -1. */
export function rangesWhere(payoff: Payoff, sign: 1 | -1): PriceRange[] {
  const ranges: PriceRange[] = [];
  for (const { low, high, first, last } of stretchesOf(payoff)) {
    if (Math.max(sign * first, sign * last) <= 0) continue;
    const slope = high === Infinity ? payoff.lastSlope : (last - first) / (high - low);
    const start = sign * first >= 0 ? low : low - first / slope;
    const end = sign * last >= 0 ? high : low - first / slope;
    const continued = sign * first > 0 ? ranges.pop() : undefined;
    ranges.push([continued?.[0] ?? start, end]);
  }
  return ranges;
}

/** The prices over which the loss stays at its largest. */
export function worstRanges(payoff: Payoff): PriceRange[] {
  const worst = -maxLoss(payoff);
  return stretchesOf(payoff)
    .filter(({ first, last }) => worst < 0 && first === worst && last === worst)
    .map(({ low, high }) => [low, high]);
}

/** Each straight part's two prices, and its profit at them. */
function stretchesOf({ prices, profits, lastSlope }: Payoff) {
  return prices.map((low, i) => ({
    low,
    high: prices[i + 1] ?? Infinity,
    first: profits[i],
    last: profits[i + 1] ?? (lastSlope ? lastSlope * Infinity : profits[i]),
  }));
}
