/** Find the quotes in a chain that can't be used. The twin of forecasts/chains/quotes.py. */
import spec from "@spec/chains.json";
import type { Contract } from "../../prices/chain";
import { groupBy } from "../../support/lists";

export type Flaw = "noQuote" | "crossed" | "stale";

/** A call and a put with one strike, and their premiums. */
export interface Pair {
  strike: number;
  call: number;
  put: number;
}

/** The middle of the bid and the ask, or else the last price. NaN for an empty or a crossed quote. */
export function premiumOf({ bid, ask, last }: Contract): number {
  if (last > 0) return last;
  return bid > 0 && ask >= bid ? (bid + ask) / 2 : NaN;
}

/**
 * What is wrong with a quote on the chain's day, if anything. A last price is stale unless it is that day's.
 */
export function flawOf(contract: Contract, day = NaN): Flaw | undefined {
  const { bid, ask, last, volume, traded } = contract;
  if (bid > ask && ask > 0) return "crossed";
  if (!premiumOf(contract)) return "noQuote";
  return (last > 0 ? volume === 0 || traded < day : day - traded > spec.staleDays) ? "stale" : undefined;
}

/** The few pairs of one expiry that are nearest the money, where a call and a put cost about the same. */
export function pairsNearMoney(contracts: Contract[], day?: number): Pair[] {
  const sound = contracts.filter((contract) => !flawOf(contract, day));
  const pairs = [...groupBy(sound, ({ strike }) => strike)].flatMap(([strike, own]) => {
    const [call, put] = ["call", "put"].map((kind) => own.find((contract) => contract.kind === kind));
    return call && put ? [{ strike, call: premiumOf(call), put: premiumOf(put) }] : [];
  });
  return pairs
    .filter(({ call, put }) => Math.min(call, put) >= spec.pairs.leastRatio * Math.max(call, put))
    .sort((a, b) => Math.abs(a.call - a.put) - Math.abs(b.call - b.put) || a.strike - b.strike)
    .slice(0, spec.pairs.count);
}
