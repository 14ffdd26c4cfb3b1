/** Value one expiry's contracts by the forecast. The twin of forecasts/chains/expiry.py. */
import { indices, mostOfHorizonApart } from "@spec/chains.json";
import spec from "@spec/options.json";
import type { Chain, Contract } from "../../prices/chain";
import { count } from "../../support/lists";
import { median } from "../../support/sorted";
import { type Assumptions, assumptionsFor, withMarkets } from "../answers/assumptions";
import {
  chanceInTheMoney,
  type Doubt,
  type Premium,
  type Valuation,
  valuerOf,
  verdictOn,
} from "../answers/valuation";
import { horizonUntil } from "../horizons";
import { type Market, yearsBetween } from "../options";
import { type QuotedForecast, quotedDailyQuantiles } from "../quoted";
import { touchOdds } from "../touches";
import { forwardOf, withForward } from "./forward";
import type { Expiry } from "./matching";
import { type Flaw, flawOf, pairsNearMoney, premiumOf } from "./quotes";

/**
 * Why a contract has no verdict. With `otherDay`, the chain and the prices are too far apart for its expiry.
 */
export type ChainDoubt = Doubt | Flaw | "otherDay";

export interface ValuedContract extends Contract, Omit<Valuation, "doubt"> {
  doubt?: ChainDoubt;
  pItm: number;
  /** The chance that the price reaches the strike by expiry. */
  pTouch: number;
}

export interface ValuedExpiry {
  /** With the chain's forward price, where it has one. Value a strategy of this expiry with these. */
  assumed: Assumptions;
  /** Undefined where no pair gives one. The security's rate and yield then do. */
  forward?: number;
  contracts: ValuedContract[];
}

/** Value an expiry that the forecast reaches. The forecast must start from the matched chain's `spot`. */
export function valueExpiry(
  forecast: QuotedForecast,
  chain: Chain,
  { horizon, contracts }: Expiry,
  typed: Parameters<typeof assumptionsFor>[2] = {},
): ValuedExpiry {
  const origin = forecast.prices.days[forecast.origin];
  const exercise = typed.exercise ?? (indices.includes(chain.symbol) ? "european" : undefined);
  const usual = withMarkets(assumptionsFor(forecast, horizon, { ...typed, exercise }), (market) =>
    seenLater(market, yearsBetween(origin, chain.day ?? origin)),
  );
  const pairs = pairsNearMoney(contracts, chain.day);
  const forward = pairs.length ? forwardOf(pairs, usual.market, usual.american) : undefined;
  const assumed = forward ? withMarkets(usual, (market) => withForward(market, forward)) : usual;
  const [value, daily] = [valuerOf(forecast, horizon, assumed), quotedDailyQuantiles(forecast)];
  const strikes = [...new Set(contracts.map(({ strike }) => strike))];
  const touches = new Map(strikes.map((strike) => [strike, touchOdds(daily, strike, horizon)]));
  const valued = contracts.map((contract): ValuedContract => {
    const { kind, strike } = contract;
    const [pItm, pTouch] = [chanceInTheMoney(forecast, horizon, kind, strike), touches.get(strike) ?? NaN];
    return { ...contract, ...value(kind, strike, quoteOf(contract)), pItm, pTouch };
  });
  const outliers = outliersIn(valued, assumed);
  const isOtherDay = sessionsApart(forecast, chain.day ?? origin) > mostOfHorizonApart * horizon;
  for (const contract of valued) {
    const flaw = flawOf(contract, chain.day) ?? (outliers.has(contract) ? "stale" : undefined);
    const doubt = flaw ?? contract.doubt ?? (isOtherDay ? "otherDay" : undefined);
    if (doubt) Object.assign(contract, { doubt, verdict: undefined });
  }
  return { assumed, forward, contracts: valued };
}

function quoteOf(contract: Contract): Premium {
  const [premium, { bid, ask, last }] = [premiumOf(contract), contract];
  return premium && !last ? { premium, bid, ask } : { premium };
}

/**
 * Count a market's times from the chain's day, as its own implied volatilities do, unless it expires that
 * day.
 */
function seenLater(market: Market, passed: number): Market {
  if (passed >= market.years) return market;
  const dividends = market.dividends.map(([due, amount]): [number, number] => [due - passed, amount]);
  return { ...market, years: market.years - passed, dividends: dividends.filter(([due]) => due > 0) };
}

/** The trading days that only one of the chain and the forecast covers. The chain's own is half over. */
function sessionsApart({ prices, origin }: QuotedForecast, day: number): number {
  const since = count(prices.days.subarray(0, origin + 1), (session) => session > day);
  return since + (horizonUntil(prices, origin, day - 1) + horizonUntil(prices, origin, day)) / 2;
}

/**
 * The quotes that stand far above or below both of their neighbours, as one left from an earlier hour does.
 */
function outliersIn(valued: ValuedContract[], { american, market }: Assumptions): Set<ValuedContract> {
  const outliers = ["call", "put"].flatMap((kind) => {
    const own = valued.filter((contract) => contract.kind === kind && contract.impliedVolatility);
    return own.slice(1, -1).filter((contract, before) => {
      const usual = median(own.slice(before, before + 3).map(({ impliedVolatility }) => impliedVolatility));
      const isApart = Math.abs(contract.impliedVolatility / usual - 1) > spec.fairWithin;
      return isApart && verdictOn({ ...contract, american, market }, quoteOf(contract), usual) !== "fair";
    });
  });
  return new Set(outliers);
}
