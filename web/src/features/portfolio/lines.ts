/** Each holding with its prices and its currency: what can be summed, and what keeps the rest out. */

import { currencyOf, inWholes, unitOf } from "../../prices/units";
import type { Holding } from "../../risk/holdings";
import { type Match, matcher, type Sources } from "./matching";

/** Further apart than this, a broker's price and ours are unlikely to be of one security. */
const PRICE_FACTOR = 2;

export interface Line extends Match {
  holding: Holding;
  /** The currency of its prices, or its hundredths. Empty if unknown. */
  unit: string;

  lacks?: "prices" | "currency" | "rate";
}

export interface Book {
  lines: Line[];
  /** The total's. Empty for a lone holding whose prices name none. */
  currency: string;
  /** All that the holdings are in, the commonest first. */
  currencies: string[];
}

export interface Setting extends Sources {
  /** The currency that the user chose for the total. */
  wanted?: string;
}

export function bookOf(holdings: Holding[], { wanted, ...sources }: Setting): Book {
  const match = matcher(sources);
  const lines = holdings.map((holding): Line => {
    const found = holding.isCash ? {} : match(holding);
    const unit = unitOf(found.listing?.currency ?? "") || (holding.unit ?? "");
    return { holding, ...found, unit, lacks: holding.isCash || found.listing ? undefined : "prices" };
  });
  const priced = lines.filter(({ lacks }) => !lacks);
  const weight = (currency: string) =>
    priced.filter(({ unit, holding }) => currencyOf(unit) === currency && !holding.isCash).length;
  const currencies = [...new Set(priced.map(({ unit }) => currencyOf(unit)))]
    .filter(Boolean)
    .sort((a, b) => weight(b) - weight(a));
  const currency = currencies.length ? (wanted ?? currencies[0]) : "";
  for (const line of priced) if (!line.unit && priced.length > 1) line.lacks = "currency";
  return { lines, currency, currencies };
}

/** Whether the price in the broker's file is far from this `close`. */
export function disagrees({ holding: { quote }, unit }: Line, close: number): boolean {
  if (!quote?.price) return false;
  const theirs = (quote.unit ? [quote.unit] : [unit, ""]).map((of) => inWholes(quote.price, of));
  return theirs.every((price) => Math.abs(Math.log(price / inWholes(close, unit))) > Math.log(PRICE_FACTOR));
}
