/** Match each holding to its prices and its currency, and say what keeps any out of the total. */
import { currencyOf, unitOf } from "../../prices/units";
import type { Holding } from "../../risk/holdings";
import { type Match, matcher, type Sources } from "../../store/matching";

export interface Line extends Match {
  holding: Holding;
  /** The currency of its prices, or its hundredths. Empty if unknown. Loading the prices may correct it. */
  unit: string;
  lacks?: "prices" | "currency" | "rate";
}

export interface Portfolio<One extends Line = Line> {
  rows: One[];
  /** The total's. Empty for a lone holding whose prices name none. */
  currency: string;
  /** All that the holdings are in, the commonest first. */
  currencies: string[];
}

export function linesOf(holdings: Holding[], sources: Sources): Line[] {
  const match = matcher(sources);
  return holdings.map((holding) => {
    const found = holding.isCash ? {} : match(holding);
    const unit = unitOf(found.listing?.currency ?? "") || (holding.unit ?? "");
    return { holding, ...found, unit, lacks: holding.isCash || found.listing ? undefined : "prices" };
  });
}

/** Settle the total's currency, which is the commonest unless the user has `wanted` another. */
export function portfolioOf<One extends Line>(lines: One[], wanted?: string): Portfolio<One> {
  const priced = lines.filter(({ lacks }) => !lacks);
  const weight = (currency: string) =>
    priced.filter(({ unit, holding }) => currencyOf(unit) === currency && !holding.isCash).length;
  const currencies = [...new Set(priced.map(({ unit }) => currencyOf(unit)))]
    .filter(Boolean)
    .sort((a, b) => weight(b) - weight(a));
  const rows = lines.map((line) =>
    !line.lacks && !line.unit && priced.length > 1 ? { ...line, lacks: "currency" } : line,
  );
  return { rows, currencies, currency: currencies.length ? (wanted ?? currencies[0]) : "" };
}
