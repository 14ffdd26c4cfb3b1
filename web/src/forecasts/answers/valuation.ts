/** Whether an option is overpriced, underpriced or fair. The twin of forecasts/answers/valuation.py. */
import contract from "@spec/contract.json";
import spec from "@spec/options.json";
import { chanceBelow } from "../distribution";
import {
  fairVolatilityOf,
  impliedVolatility,
  leastPremium,
  type Market,
  type Option,
  pricerOf,
} from "../options";
import type { QuotedForecast } from "../quoted";
import type { Assumptions } from "./assumptions";

export type Verdict = "underpriced" | "fair" | "overpriced";
export type Doubt = "impossible" | "farStrike" | "guess" | "dividendDays";
/** One of the two. */
type Judgement = { verdict?: Verdict; doubt?: Doubt };

/** What the market asks for an option: a premium for one share, or an implied volatility. */
export type Quote = { premium: number } | { volatility: number };

export interface Valuation extends Judgement {
  premium: number;
  impliedVolatility: number;
  fairPremium: number;
  fairVolatility: number;
  breakeven: number;
  /** A buyer's chance of a profit at expiry. */
  pProfit: number;
}

/** Unless the user says otherwise, an option is the one that is out of the money. */
export const usualKind = (strike: number, start: number): Option["kind"] =>
  strike >= start ? "call" : "put";

/** A forecast of volatility is no surer than a tenth of itself, so a smaller difference says nothing. */
export function judgeVolatility(implied: number, ours: number): Verdict {
  if (implied > ours * (1 + spec.fairWithin)) return "overpriced";
  return implied < ours * (1 - spec.fairWithin) ? "underpriced" : "fair";
}

/** The chance that an option would pay at expiry, were this price its strike. */
export function chanceInTheMoney(
  forecast: QuotedForecast,
  horizon: number,
  kind: Option["kind"],
  price: number,
) {
  const below =
    price > 0 ? chanceBelow(forecast.quantiles[horizon - 1], Math.log(price / forecast.start)) : 0;
  return kind === "put" ? below : 1 - below;
}

/** Make the function that sets the market's price for an option of this expiry beside the forecast's. */
export function valuerOf(forecast: QuotedForecast, horizon: number, assumed: Assumptions) {
  const { american, market } = assumed;
  const fairVolatilityAt = fairVolatilityOf(market, forecast.totalReturns[horizon - 1]);
  return (kind: Option["kind"], strike: number, quote: Quote): Valuation => {
    const option = { kind, strike, american, market };
    const [premiumAt, ours] = [pricerOf(option), fairVolatilityAt(strike)];
    const isPremium = "premium" in quote;
    const premium = isPremium ? quote.premium : premiumAt(quote.volatility);
    const judged: Judgement = isPremium
      ? judgePremium(option, assumed, premium, ours)
      : { verdict: judgeVolatility(quote.volatility, ours) };
    // Past the outermost quantiles, a premium is paid for crashes and takeovers that no model foresees.
    const pays = chanceInTheMoney(forecast, horizon, kind, strike);
    const isFar = Math.min(pays, 1 - pays) < contract.levels[0];
    const breakeven = Math.max(strike + (kind === "call" ? premium : -premium), 0);
    return {
      premium,
      impliedVolatility: isPremium ? impliedVolatility(option, premium) : quote.volatility,
      fairPremium: isFar ? NaN : premiumAt(ours),
      fairVolatility: isFar ? NaN : ours,
      ...(isFar && judged.doubt !== "impossible" ? { doubt: "farStrike" } : judged),
      breakeven,
      pProfit: chanceInTheMoney(forecast, horizon, kind, breakeven),
    };
  };
}

/**
 * A recent built-in rate is enough to call a premium fair. Calling it wrong must hold at every plausible rate,
 * since the rate in an option's price also reflects what its share costs to borrow.
 */
function judgePremium(option: Option, assumed: Assumptions, premium: number, ours: number): Judgement {
  const verdictsIn = (markets: Market[], within: number) =>
    markets.map((market) => verdictOn({ ...option, market }, premium, ours, within));

  if (isImpossible(option, assumed, premium)) return { doubt: "impossible" };
  const likely = verdictsIn(assumed.likely, spec.fairWithin);
  const [verdict] = likely;
  if (likely.every((one) => one === "fair")) return { verdict };
  const plausible =
    assumed.plausible === assumed.likely ? likely : verdictsIn(assumed.plausible, spec.fairWithin);
  if (plausible.some((one) => one !== verdict)) return { doubt: "guess" };
  // If other dividend days bring the two volatilities this close, they may be the whole of the difference.
  const otherwise = verdictsIn(assumed.otherDividendDays, spec.explainedWithin);
  return otherwise.some((one) => one !== verdict) ? { doubt: "dividendDays" } : { verdict };
}

/** Premiums are compared with a tolerance, since deep in the money every volatility gives nearly the same one. */
function verdictOn(option: Option, premium: number, ours: number, within: number): Verdict {
  const premiumAt = pricerOf(option);
  if (premium * (1 - spec.premiumTolerance) > premiumAt(ours * (1 + within))) return "overpriced";
  return premium * (1 + spec.premiumTolerance) < premiumAt(ours * (1 - within)) ? "underpriced" : "fair";
}

/** Whether no volatility gives the premium, in any market that could be true. */
function isImpossible(option: Option, assumed: Assumptions, premium: number): boolean {
  const markets = [assumed.market, ...assumed.plausible, ...assumed.otherDividendDays];
  const least = Math.min(...markets.map((market) => leastPremium({ ...option, market })));
  const most = option.kind === "call" ? option.market.spot : option.strike;
  return premium * (1 + spec.premiumTolerance) < least || premium >= most;
}
