/**
 * Value options by the forecast, and call each overpriced, underpriced or fair. The twin of
 * forecasts/answers/valuation.py.
 */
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

/** A premium for one share, with the bid and the ask that it lies between, where those are known. */
export interface Premium {
  premium: number;
  bid?: number;
  ask?: number;
}

/** What the market asks for an option: a premium, or an implied volatility. */
export type Quote = Premium | { volatility: number };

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

/** Compare an implied volatility with ours. Within a tenth of each other, the option is fair. */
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
    const isPremium = "premium" in quote;
    const premium = isPremium ? quote.premium : pricerOf(option)(quote.volatility);
    // Past the outermost quantiles, a premium is paid for crashes and takeovers that no model foresees.
    const pays = chanceInTheMoney(forecast, horizon, kind, strike);
    const isFar = Math.min(pays, 1 - pays) < contract.levels[0];
    const ours = isFar ? NaN : fairVolatilityAt(strike);

    function judge(): Judgement {
      if (isPremium && isImpossible(option, assumed, quote)) return { doubt: "impossible" };
      if (isFar) return { doubt: "farStrike" };
      return isPremium
        ? judgePremium(option, assumed, quote, ours)
        : { verdict: judgeVolatility(quote.volatility, ours) };
    }

    const breakeven = Math.max(strike + (kind === "call" ? premium : -premium), 0);
    return {
      premium,
      impliedVolatility: isPremium ? impliedVolatility(option, premium) : quote.volatility,
      fairPremium: isFar ? NaN : pricerOf(option)(ours),
      fairVolatility: ours,
      ...judge(),
      breakeven,
      pProfit: chanceInTheMoney(forecast, horizon, kind, breakeven),
    };
  };
}

/**
 * Judge a premium. A recent built-in rate is enough to call it fair, but calling it wrong must hold at
 * every plausible rate, since the rate in an option's price also reflects the cost of borrowing its share.
 */
function judgePremium(option: Option, assumed: Assumptions, quote: Premium, ours: number): Judgement {
  const verdictsIn = (markets: Market[], within: number) =>
    markets.map((market) => verdictOn({ ...option, market }, quote, ours, within));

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

/**
 * Call a quote overpriced if even its bid is too high, and underpriced if even its ask is too low.
 * There is a tolerance, since deep in the money every volatility gives nearly the same premium.
 */
export function verdictOn(option: Option, quote: Premium, ours: number, within = spec.fairWithin): Verdict {
  const { bid = quote.premium, ask = quote.premium } = quote;
  const premiumAt = pricerOf(option);
  if (bid * (1 - spec.premiumTolerance) > premiumAt(ours * (1 + within))) return "overpriced";
  return ask * (1 + spec.premiumTolerance) < premiumAt(ours * (1 - within)) ? "underpriced" : "fair";
}

/** Whether no volatility gives the premium, in any market that could be true. */
function isImpossible(option: Option, assumed: Assumptions, quote: Premium): boolean {
  const { bid = quote.premium, ask = quote.premium } = quote;
  const markets = [assumed.market, ...assumed.plausible, ...assumed.otherDividendDays];
  const least = Math.min(...markets.map((market) => leastPremium({ ...option, market })));
  const most = option.kind === "call" ? option.market.spot : option.strike;
  return ask * (1 + spec.premiumTolerance) < least || bid >= most;
}
