/** A strategy's legs, at a chain's prices. The twin of forecasts/chains/legs.py. */
import type { Contract } from "../../prices/chain";
import { leastBy } from "../../support/lists";
import { isOption, type Leg } from "../answers/legs";

export const isSameOption = (a: Pick<Leg, "kind" | "strike">, b: Pick<Leg, "kind" | "strike">): boolean =>
  a.kind === b.kind && a.strike === b.strike;

/** What a seller gets, the bid, or what a buyer pays, the ask. A table with neither has a last price. */
export const priceFor = ({ bid, ask, last }: Contract, quantity: number): number | undefined =>
  [last, quantity < 0 ? bid : ask].find((price) => price > 0);

/** The chain's nearest strike, or the one that was wanted if it lies beyond them all. */
export function nearestStrike(kind: Leg["kind"], wanted: number, contracts: Contract[]): number {
  const listed = contracts.filter((one) => one.kind === kind).map(({ strike }) => strike);
  const isWithin = Math.min(...listed) <= wanted && wanted <= Math.max(...listed);
  return isWithin ? leastBy(listed, (strike) => Math.abs(strike - wanted)) : wanted;
}

/** Give an option its price in the chain. One that the chain doesn't quote gets none. */
export function requoted<T extends Leg>(leg: T, contracts: Contract[]): T {
  if (!isOption(leg)) return leg;
  const strike = leg.isStrikeRelative ? nearestStrike(leg.kind, leg.strike, contracts) : leg.strike;
  const listed = { ...leg, strike, isStrikeRelative: false };
  const contract = contracts.find((one) => isSameOption(one, listed));
  return { ...listed, price: contract && priceFor(contract, leg.quantity), volatility: undefined };
}
