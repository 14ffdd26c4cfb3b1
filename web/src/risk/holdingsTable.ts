/** A portfolio as the plain table that Export saves and Import reads back. New columns go at the end. */
import { unitOf } from "../prices/units";
import { pairOf, type Rates } from "./currencies";
import { cash, type Holding } from "./holdings";

const COLUMNS = [
  ...["symbol", "quantity", "name", "priced_in"],
  ...["isin", "security_id", "listed_in", "broker_price", "broker_currency", "uses_sample"],
  // The portfolio's own, repeated on each row so that they outlast sorting or deleting rows.
  ...["total_in", "rates"],
] as const;

/** A row's text under a column's name. */
export type Cells = (column: (typeof COLUMNS)[number]) => string;

/** What the total depends on, beside the holdings. */
export interface TotalSettings {
  currency?: string;
  rates: Rates;
}

export function tableOf(holdings: Holding[], { currency, rates }: TotalSettings): (string | number)[][] {
  const typed = [...rates].map(([pair, rate]) => `${pair}=${rate}`).join(" ");
  const rows = holdings.map(({ symbol, quantity, name, unit, isin, quote, usesSample, ...holding }) => [
    ...[symbol, quantity, name, unit],
    ...[isin, holding.securityId, holding.currency, quote?.price, quote?.unit, usesSample ? "yes" : ""],
    ...[currency, typed],
  ]);
  return [[...COLUMNS], ...rows.map((row) => row.map((cell) => cell ?? ""))];
}

/** The holding in a row, given its two numbers. */
export function holdingIn(cell: Cells, quantity: number, price: number): Holding {
  const [symbol, unit, quoted] = [cell("symbol"), unitOf(cell("priced_in")), unitOf(cell("broker_currency"))];
  if (/^cash( \(.*\))$/i.test(symbol)) return cash(quantity, unit || unitOf(symbol.slice(6, -1)));
  return {
    ...{ symbol, quantity, unit, name: cell("name"), isin: cell("isin"), securityId: cell("security_id") },
    currency: unitOf(cell("listed_in")),
    quote: price || quoted ? { price, unit: quoted } : undefined,
    usesSample: cell("uses_sample") === "yes",
  };
}

export function settingsIn(rows: Cells[]): TotalSettings {
  const typed = rows.flatMap((cell) => [...cell("rates").matchAll(/([A-Z]{3,4})\/([A-Z]{3,4})=(\S+)/g)]);
  const rates = typed.map(([, from, to, rate]) => [pairOf(from, to), Number(rate)] as const);
  return {
    currency: rows.map((cell) => unitOf(cell("total_in"))).find(Boolean),
    rates: new Map(rates.filter(([, rate]) => rate > 0 && rate < Infinity)),
  };
}
