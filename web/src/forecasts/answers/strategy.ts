/** Value a position of options and shares by the forecast. The twin of forecasts/answers/strategy.py. */
import contract from "@spec/contract.json";
import { dayNumber } from "../../prices/calendars";
import type { Dividend } from "../../prices/security";
import { currencyOf, inWholes } from "../../prices/units";
import { chanceBelow } from "../distribution";
import { sessionsAfter } from "../horizons";
import { fairVolatilityOf, pricerOf } from "../options";
import { type QuotedForecast, quotedDailyQuantiles } from "../quoted";
import { touchOdds } from "../touches";
import type { Assumptions } from "./assumptions";
import { isOption, type Leg } from "./legs";
import {
  breakevensOf,
  maxLoss,
  maxProfit,
  type Payoff,
  payoffOf,
  type PriceRange,
  rangesWhere,
  sharesIn,
  worstRanges,
} from "./payoff";

/** A leg with its prices, which are for one share and in the unit that the prices are quoted in. */
export interface PricedLeg {
  leg: Leg;
  /** What was typed, or else the fair value. */
  price: number;
  fairPrice: number;
  /** NaN for shares. */
  pTouch: number;
  /** The strike lies past the forecast's outermost quantiles, where its fair value is likely too low. */
  isFar: boolean;
}

/** A valued position. Money is for all of it, in `currency`, and a credit is negative. */
export interface Strategy {
  legs: PricedLeg[];
  payoff: Payoff;
  currency: string;
  cost: number;
  fairValue: number;
  maxProfit: number;
  maxLoss: number;
  breakevens: number[];
  pProfit: number;
  pMaxLoss: number;
  /** What its shares should receive by the expiry. As at a broker, the figures above leave it out. */
  dividends: number;
  pProfitWithDividends: number;
  /** The dividend before which a call that was sold may be exercised early. */
  assignment?: Dividend;
}

/**
 * Make the function that works out a position's cost, limits, odds and fair value, if held to this expiry.
 */
export function strategyValuerOf(forecast: QuotedForecast, horizon: number, assumed: Assumptions) {
  const [{ prices, origin, start }, { american, market }] = [forecast, assumed];
  const [daily, unit] = [quotedDailyQuantiles(forecast), prices.security.currency];
  const fairVolatilityAt = fairVolatilityOf(market, forecast.totalReturns[horizon - 1]);
  const expiry = sessionsAfter(prices, origin, horizon)[horizon - 1];
  const paidEach = forecast.dividends.amounts.slice(0, horizon).reduce((sum, amount) => sum + amount);

  function under(price: number): number {
    if (price === 0 || price === Infinity) return Number(price > 0);
    return chanceBelow(forecast.quantiles[horizon - 1], Math.log(price / start));
  }
  const chanceIn = (ranges: PriceRange[]) =>
    ranges.reduce((sum, [low, high]) => sum + under(high) - under(low), 0);

  function priced(leg: Leg): PricedLeg {
    if (!isOption(leg))
      return { leg, price: leg.price ?? start, fairPrice: start, pTouch: NaN, isFar: false };
    const premiumAt = pricerOf({ kind: leg.kind, strike: leg.strike, american, market });
    const [fairPrice, below] = [premiumAt(fairVolatilityAt(leg.strike)), under(leg.strike)];
    return {
      leg,
      price: leg.price ?? (leg.volatility ? premiumAt(leg.volatility) : fairPrice),
      fairPrice,
      pTouch: touchOdds(daily, leg.strike, horizon),
      isFar: Math.min(below, 1 - below) < contract.levels[0],
    };
  }

  return (legs: Leg[], multiplier: number): Strategy => {
    const pricedLegs = legs.map(priced);
    const paid = pricedLegs.map(({ price }) => price);
    const payoff = payoffOf(legs, paid, multiplier);
    const dividends = legs.reduce((sum, leg) => sum + (isOption(leg) ? 0 : leg.quantity * paidEach), 0);
    const fairValue = pricedLegs.reduce((sum, one) => sum + sharesIn(one.leg, multiplier) * one.fairPrice, 0);
    const sellsCalls = american && legs.some(({ kind, quantity }) => kind === "call" && quantity < 0);
    return {
      legs: pricedLegs,
      payoff,
      currency: currencyOf(unit),
      cost: inWholes(payoff.cost, unit),
      fairValue: inWholes(fairValue, unit),
      maxProfit: inWholes(maxProfit(payoff), unit),
      maxLoss: inWholes(maxLoss(payoff), unit),
      breakevens: breakevensOf(payoff),
      pProfit: chanceIn(rangesWhere(payoff, 1)),
      pMaxLoss: chanceIn(worstRanges(payoff)),
      dividends: inWholes(dividends, unit),
      pProfitWithDividends: chanceIn(rangesWhere(payoffOf(legs, paid, multiplier, dividends), 1)),
      assignment: forecast.dividends.coming.find(({ date }) => sellsCalls && dayNumber(date) <= expiry),
    };
  };
}
