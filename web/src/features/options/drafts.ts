/** Legs as the screen holds them, while they are still being typed. */
import { hasRoomForOption, isOption, type Leg } from "../../forecasts/answers/legs";
import { isSameOption, requoted } from "../../forecasts/chains/legs";
import type { Contract } from "../../prices/chain";

export interface Draft extends Leg {
  /** Nobody has chosen a put or a call, so it is the one that is out of the money. */
  isKindGuessed?: boolean;
}

/** An option has a strike of 0 until one is typed. */
export const isBlank = (leg: Leg): boolean => isOption(leg) && leg.strike === 0;

export const splitLegs = (text: string): string[] => text.split(/[;\n]/).filter((one) => one.trim());

/** The legs after a tap on a contract's bid, for a `side` of -1, or its ask. A second tap takes it away. */
export function afterTap(legs: Leg[], contract: Contract, side: number): Leg[] {
  const held = legs.find((leg) => isSameOption(leg, contract));
  const others = legs.filter((leg) => leg !== held && !isBlank(leg));
  if ((held && Math.sign(held.quantity) === side) || !hasRoomForOption(others)) return others;
  const quantity = side * Math.abs((held ?? others.findLast(isOption))?.quantity || 1);
  return [...others, requoted({ kind: contract.kind, strike: contract.strike, quantity }, [contract])];
}
