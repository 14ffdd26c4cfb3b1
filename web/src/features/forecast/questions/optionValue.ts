/** An option's price beside the forecast, in the figures that the page shows. */
import type { Quantiles } from "../../../forecasts/distribution";
import {
  fairPremium,
  impliedVolatility,
  type Option,
  premiumAt,
  yearlyVolatility,
} from "../../../forecasts/options";

/** A forecast of volatility is no surer than this share of itself, so a smaller difference says nothing. */
const MARGIN = 0.1;

export interface OptionValue {
  /** Yearly volatilities. Ours is at the strike if there is one, since far strikes are worth more. */
  market: number;
  ours: number;
  /** What is paid, and what the option pays back on average. They need a strike. */
  premiums?: { market: number; ours: number };
  verdict: "dear" | "fair" | "cheap";
}

/** Value an option, from a premium or else a volatility. `strike` is NaN where none was given. */
export function optionValue(
  option: Option,
  quantiles: Quantiles,
  quote: { premium?: number; volatility?: number },
): OptionValue | undefined {
  const market = quote.premium ? impliedVolatility(option, quote.premium) : quote.volatility;
  if (!market) return undefined;
  const premiums = option.strike
    ? { market: quote.premium || premiumAt(option, market), ours: fairPremium(option, quantiles) }
    : undefined;
  const ours =
    (premiums && impliedVolatility(option, premiums.ours)) || yearlyVolatility(quantiles, option.years);
  const excess = market / ours - 1;
  return { market, ours, premiums, verdict: excess > MARGIN ? "dear" : excess < -MARGIN ? "cheap" : "fair" };
}
