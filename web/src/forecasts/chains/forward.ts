/** An expiry's forward price, by put-call parity. The twin of forecasts/chains/forward.py. */
import spec from "@spec/chains.json";
import { median } from "../../support/sorted";
import { clamp } from "../barriers";
import { impliedVolatility, type Market, pricerOf } from "../options";
import type { Pair } from "./quotes";

/** As a share of the forward. */
const PRECISION = 1e-5;

/**
 * Find the forward price that some pairs imply. Parity holds only for European options, so the worth of early
 * exercise is taken off first. That depends on the forward, so the two are found in turn.
 */
export function forwardOf(pairs: Pair[], market: Market, american: boolean): number {
  const parity = (european: Pair[]) =>
    median(
      european.map(({ strike, call, put }) => strike + (call - put) * Math.exp(market.rate * market.years)),
    );
  let [european, forward] = [pairs, parity(pairs)];
  for (let round = 0; american && round < spec.pairs.rounds; round++) {
    const [fitted, earlier] = [withForward(market, forward), forward];
    european = european.map((pair, at) => {
      const [call, put] = (["call", "put"] as const).map((kind) => {
        const option = { kind, strike: pair.strike, american: false, market: fitted };
        const volatility = impliedVolatility(option, pair[kind]);
        const early = volatility ? pricerOf({ ...option, american })(volatility) - pair[kind] : 0;
        return pairs[at][kind] - early;
      });
      return { strike: pair.strike, call, put };
    });
    forward = parity(european);
    if (Math.abs(forward - earlier) < PRECISION * forward) break;
  }
  return forward;
}

/**
 * Change a market's yield so that it gives this forward price. What no likely yield explains is put down to the
 * share's price, which may have been taken at another moment than the quotes.
 */
export function withForward(market: Market, forward: number): Market {
  const { spot, years, rate, dividends } = market;
  const setAside = dividends.reduce((sum, [due, amount]) => sum + amount * Math.exp(-rate * due), 0);
  const [least, most] = spec.pairs.yields;
  const dividendYield = clamp(rate - Math.log(forward / (spot - setAside)) / years, least, most);
  return { ...market, dividendYield, spot: forward * Math.exp((dividendYield - rate) * years) + setAside };
}
