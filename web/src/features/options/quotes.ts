/** The screen's legs, at a chain's prices. */
import { hasRoomForOption, isOption, type Leg } from "../../forecasts/answers/legs";
import type { Contract } from "../../prices/chain";

/** An option on the screen that has yet to be given a strike. */
export const isBlank = (leg: Leg): boolean => isOption(leg) && leg.strike === 0;

export const isSameOption = (a: Pick<Leg, "kind" | "strike">, b: Pick<Leg, "kind" | "strike">): boolean =>
  a.kind === b.kind && a.strike === b.strike;

/** What a seller gets, the bid, or what a buyer pays, the ask. A table with neither has a last price. */
export function priceFor({ bid, ask, last }: Contract, quantity: number): number | undefined {
  return last || (quantity < 0 ? bid : ask) || undefined;
}

/** Give an option its price in the chain. One that the chain doesn't quote gets none. */
export function requoted<T extends Leg>(leg: T, contracts: Contract[]): T {
  if (!isOption(leg)) return leg;
  const contract = contracts.find((one) => isSameOption(one, leg));
  return { ...leg, price: contract && priceFor(contract, leg.quantity), volatility: undefined };
}

/** The legs after a tap on a contract's bid, for a `side` of -1, or its ask. A second tap takes it away. */
export function afterTap(legs: Leg[], contract: Contract, side: number): Leg[] {
  const held = legs.find((leg) => isSameOption(leg, contract));
  const others = legs.filter((leg) => leg !== held && !isBlank(leg));
  if ((held && Math.sign(held.quantity) === side) || !hasRoomForOption(others)) return others;
  const quantity = side * Math.abs((held ?? others.findLast(isOption))?.quantity || 1);
  return [...others, requoted({ kind: contract.kind, strike: contract.strike, quantity }, [contract])];
}
