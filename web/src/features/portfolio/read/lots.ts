/** What one row of a table of holdings is: a lot, cash, a total, or nothing that can be read. */
import { isWrittenDate } from "../../../prices/read/dates";
import { isTicker } from "../../../prices/read/vocabulary";
import { currencyOf, unitOf } from "../../../prices/units";
import { CURRENCIES, hundredthsOf, unitIn } from "../../../risk/currencies";
import { cash, type Holding, isMoneyFund } from "../../../risk/holdings";
import { type Cells, holdingIn } from "../../../risk/holdingsTable";
import { isIsin } from "../../../risk/identity";
import { sum } from "../../../support/matrices";
import { isMoney } from "./amounts";
import { kindOf, type Role, type Table } from "./columns";
import { isContract, isPricedPer } from "./contracts";
import vocabulary from "@spec/holdings.json";

const whole = (pattern: string) => new RegExp(`^(${pattern})$`, "i");
/** Chinese and Japanese put no spaces between words, so only Latin letters run on. */
const word = (pattern: string) => new RegExp(`(?<!\\p{sc=Latin})(${pattern})(?!\\p{sc=Latin})`, "iu");

const NOTHING = /^([-–—]*|n\/a)$/i;
export const MENTIONS_CASH = word(vocabulary.cash);
const MENTIONS_DEPOSIT = word(vocabulary.deposit);
const IS_CASH = whole(`\\$?(\\w{3} )?(${vocabulary.cash})( balance| \\(.*\\)|[ :_-]\\w{3})?`);
const MENTIONS_TOTAL = word(vocabulary.total);
const IS_TOTAL = whole(`((account|portfolio|positions) )?(${vocabulary.total})( value| \\(?\\w{3}\\)?)?:?`);
const IS_SHORT = whole(vocabulary.short);
const IS_LONG = whole(vocabulary.long);
/** Headers of a column that says nothing but long or short. */
const SIDES_ONLY = /^(side|l(ong)?\W*s(hort)?|direction)$/i;
const IS_SALE = whole(vocabulary.sale);
const LONGEST_NAME = 120;

export type Reading =
  | { lot: Holding }
  /** One purchase of the holding above, if they add up to it. */
  | { kind: "purchase"; label: string; quantity: number }
  | { kind: "total" | "aside" | "unreadable" | "sale" | "money" | "contract" | "block"; label: string };

/** It may have to ask for the decimal mark, unless the amount `isOptional`. */
type AmountOf = (text: string, isOptional?: boolean) => number;

/** A cell's text, without the marks that keep a spreadsheet from running it or taking it for a number. */
const textOf = (cell = ""): string => (NOTHING.test(cell) ? "" : cell.replace(/^'|^="(.*)"$/, "$1"));

/** Read a row's side. Among purchases a bare S is a sale, and elsewhere it is a short. */
function sideOf(text: string, table: Table): "long" | "short" | "sale" | "unknown" {
  const column = table.columns.side ?? -1;
  if (/^s$/i.test(text)) {
    const hasPurchases = kindOf(table) === "purchases" || table.rows.some((row) => /^b$/i.test(row[column]));
    return hasPurchases ? "sale" : "short";
  }
  if (IS_SHORT.test(text)) return "short";
  if (IS_SALE.test(text)) return "sale";
  return text && !IS_LONG.test(text) && SIDES_ONLY.test(table.headers[column]) ? "unknown" : "long";
}

/** The cells of a row that Export wrote. */
export const exportedCells =
  (row: string[], { headers }: Table): Cells =>
  (column) =>
    textOf(row[headers.findIndex((header) => header.toLowerCase().replaceAll(" ", "_") === column)]);

/** A row's cells by role, and what its price and value show. */
function fieldsOf(row: string[], { headers, columns }: Table, amountOf: AmountOf) {
  const cell = (role: Role) => textOf(row[columns[role] ?? -1]).slice(0, LONGEST_NAME);
  // Some brokers split an amount and its currency over a column and a nameless one after it, in either order.
  function money(role: Role) {
    const column = columns[role] ?? NaN;
    const texts = [cell(role), headers[column] && headers[column + 1] === "" ? textOf(row[column + 1]) : ""];
    const text = texts.find((one) => /\d/.test(one)) ?? "";
    const written = texts.join(" ");
    return {
      text,
      written,
      amount: amountOf(text, true),
      unit: unitIn(`${written} ${headers[column] ?? ""}`),
    };
  }
  const [price, value] = [money("price"), money("value")];
  const currency = unitOf(cell("currency")) || unitIn(cell("currency"));
  const stated = (price.unit && currencyOf(price.unit) === currency ? price.unit : currency) || price.unit;
  const isConverted = stated && value.unit && currencyOf(stated) !== currencyOf(value.unit);
  const scale = isConverted
    ? NaN
    : Math.abs(value.amount / (amountOf(cell("quantity"), true) * price.amount));
  // A hundredth of the product, in pounds, shows a price in pence.
  const pence = isPricedPer(100, scale) && hundredthsOf(stated || value.unit);
  const unit = pence || stated || (isPricedPer(1, scale) ? value.unit : "");
  return {
    cell,
    symbol: cell("symbol").replace(/\*+$/, ""),
    name: cell("name"),
    written: cell("quantity"),
    currency,
    price: { ...price, unit },
    value,
    scale: pence ? 1 : scale,
  };
}

type Fields = ReturnType<typeof fieldsOf>;

/** The cash in a row, if that is what it holds: a balance, a sweep or a money fund. */
function cashIn(fields: Fields, label: string, amountOf: AmountOf): Holding | undefined {
  const { cell, symbol, name, written, currency, price, value } = fields;
  const isCurrency = CURRENCIES.includes(label);
  // A statement prices each foreign balance in its base currency.
  if (isCurrency && /^(forex|devisen|cash|currency)$/i.test(cell("kind")) && /\d/.test(written) && !symbol)
    return cash(amountOf(written), label);
  const [words, isAtPar] = [`${label} ${name}`, Math.abs(price.amount - 1) < 0.001];
  // CASH and USD are also tickers, but those have a price.
  const isPriced = written && price.amount && !isAtPar;
  const isCash =
    IS_CASH.test(label) ||
    isMoneyFund(symbol) ||
    (isCurrency && (isAtPar || currency === label)) ||
    (MENTIONS_CASH.test(words) && (isAtPar || !written)) ||
    (MENTIONS_DEPOSIT.test(`${words} ${cell("kind")}`) && (isAtPar || (!written && value.amount)));
  if (!isCash || isPriced) return undefined;
  const [text, stated] = /\d/.test(written) ? [written, unitIn(written)] : [value.text, value.unit];
  return cash(
    amountOf(text),
    isMoneyFund(symbol) ? "USD" : stated || currency || unitIn(label) || price.unit,
  );
}

/** Whether a row is a title, a note or a line of a summary, such as "Cost; EUR; 3.300,00". */
function isAside(row: string[], { symbol, written, price, value }: Fields, label: string): boolean {
  const filled = row.filter(Boolean);
  if (!symbol && !/\d/.test(row.join())) return true;
  if (written)
    return written === filled[0] && !/\d/.test(written + price.text + value.text) && !/\p{L}/u.test(symbol);
  return filled.length < 2 ? !isTicker(label.toUpperCase()) : !/\p{L}/u.test(row.join()) && !price.text;
}

/** Read one row. */
export function readingOf(row: string[], table: Table, amountOf: AmountOf): Reading {
  const fields = fieldsOf(row, table, amountOf);
  const { cell, symbol, name, written, price, value, scale } = fields;
  const label = symbol || name || textOf(row.find((text) => /\p{L}/u.test(text))).slice(0, LONGEST_NAME);
  // In an export, a ticker is in capitals, unlike a total that a spreadsheet has added.
  const isExported = table.columns.pricedIn !== undefined && (symbol === "TOTAL" || !IS_TOTAL.test(symbol));
  if (isExported && symbol && amountOf(written)) {
    const exported = exportedCells(row, table);
    return { lot: holdingIn(exported, amountOf(written), amountOf(exported("broker_price"))) };
  }

  // TOTAL is also a ticker, but that has a price. A spreadsheet's total may add up prices too.
  const isPriced = Boolean(written && price.amount && price.amount !== 1);
  if (written ? IS_TOTAL.test(label) && !(isPriced && symbol && name) : MENTIONS_TOTAL.test(label))
    return { kind: "total", label };
  if (!symbol && !/\d/.test(written) && row.some((text) => IS_TOTAL.test(text)))
    return { kind: "total", label };
  const balance = cashIn(fields, label, amountOf);
  if (balance) return Number.isNaN(balance.quantity) ? { kind: "unreadable", label } : { lot: balance };
  if (isAside(row, fields, label)) return { kind: "aside", label };

  const [kind, strike, multiplier] = [cell("kind"), cell("strike"), amountOf(cell("multiplier"), true)];
  if (isContract({ symbol, name, kind, strike, multiplier, scale, price: price.written }))
    return { kind: "contract", label };
  if (isPricedPer(10_000, scale)) return { kind: "block", label };
  // A column of kinds may give the side instead, but its S may be a stock.
  const side = sideOf(cell("side") || (IS_SHORT.test(kind) || IS_SALE.test(kind) ? kind : ""), table);
  if (side === "sale") return { kind: "sale", label };
  if (isMoney(written)) return { kind: "money", label };
  const sold = Math.abs(amountOf(cell("shortQuantity"))) || 0;
  const quantity = sold ? (amountOf(written) || 0) - sold : amountOf(written);
  const isDate = label.length > 7 && /^\d/.test(label) && isWrittenDate(label);
  if (isDate || (!(symbol || name) && quantity))
    return { kind: "purchase", label: isDate ? label : "", quantity };
  if (!(symbol || name) || Number.isNaN(quantity) || side === "unknown") return { kind: "unreadable", label };
  const isShort = side === "short" || /^[^\d]*[-−(].*[1-9]/.test(value.text);
  return {
    lot: {
      symbol: symbol || name,
      quantity: isShort ? -Math.abs(quantity) : quantity,
      name: symbol && name,
      isin: row.find(isIsin),
      quote: price.amount || price.unit ? { price: price.amount, unit: price.unit } : undefined,
    },
  };
}

/** Drop the purchases that are listed under their sum. Undated ones that don't add up to it can't be read. */
export function withoutPurchases(readings: Reading[]): Reading[] {
  const groups: [Reading, ...Extract<Reading, { kind: "purchase" }>[]][] = [[{ kind: "aside", label: "" }]];
  for (const reading of readings) {
    if ("quantity" in reading) groups[groups.length - 1].push(reading);
    else groups.push([reading]);
  }
  return groups.flatMap(([above, ...purchases]) => {
    const held = "lot" in above ? above.lot.quantity : NaN;
    const addUp = Math.abs(Math.abs(sum(purchases.map(({ quantity }) => quantity)) / held) - 1) < 1e-4;
    const strays = addUp ? [] : purchases.filter(({ label }) => !label);
    return [above, ...strays.map((): Reading => ({ kind: "unreadable", label: "" }))];
  });
}
