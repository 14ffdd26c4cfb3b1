/** The tables of holdings in a sheet, among its titles, notes and other tables. */
import { isNumber, ReadError } from "../../../prices/read";
import { unitIn } from "../../../risk/currencies";
import { bareAmount } from "./amounts";
import { columnsOf, isHeader, isOfPrices, kindOf, layoutOf, type Table, USABLE_KINDS } from "./columns";
import { MENTIONS_CASH } from "./lots";
import { columnsByProduct } from "./products";
import type { Rows } from "./rows";

const SAMPLE_ROWS = 5;

/** Counted from 0. */
export type Chosen = { symbol: number; quantity: number };

export const notHoldings = (name: string, kind: string): ReadError =>
  new ReadError(`${name} lists ${kind}, not what is held now. Export your holdings or positions.`);

function tablesUnderHeaders(rows: Rows): Table[] {
  const tables: Table[] = [];
  let table: Table | undefined;
  rows.forEach((row, at) => {
    const layout = layoutOf(row, rows.slice(at + 1, at + 1 + SAMPLE_ROWS));
    if (layout) tables.push((table = { ...layout, rows: [] }));
    else if (isHeader(row) || row[1] === "Header") table = undefined;
    else table?.rows.push(row);
  });
  return tables;
}

const isAmount = (text = "") => isNumber(bareAmount(text));

/** A list of nothing but balances, which has no column of symbols or of shares. */
function cashTable(rows: Rows, headers: string[]): Table | undefined {
  const isCash = (text: string) => MENTIONS_CASH.test(text) || unitIn(text) === text;
  const areAccounts = /^(account|konto)\b.*(balance|saldo|stand)/i.test(headers.join());
  function isBalance(row: string[]): boolean {
    const words = row.filter((text) => text && !isAmount(text));
    return row.filter(isAmount).length === 1 && (areAccounts ? words.slice(1) : words).every(isCash);
  }
  const balances = rows.filter((row) => row.some(isAmount));
  if (!balances.every(isBalance)) return undefined;
  return {
    headers: ["", "", ""],
    columns: { symbol: 0, quantity: 1, currency: 2 },
    rows: balances.map((row) => ["Cash", ...row.filter(isAmount), unitIn([...row, ...headers].join(" "))]),
  };
}

/** Two columns need no header. With more, the arithmetic may show which is which, or else the user says. */
function tableWithoutHeader(all: Rows, name: string, chosen?: Chosen): Table {
  const hasAmount = (row: string[]) => row.filter(Boolean).length > 1 && row.some((text) => isAmount(text));
  const start = all.findIndex(hasAmount);
  if (start < 0)
    throw new ReadError(`${name} lists no holdings. It needs a symbol and a quantity on each row.`);
  const samples = all.filter(hasAmount).slice(0, SAMPLE_ROWS);
  const above = all[start - 1] ?? [];
  const hasHeader = above.length >= samples[0].length && above.filter(Boolean).length > 1;
  const headers = samples[0].map((_, column) => (hasHeader ? above[column] : ""));
  if (isOfPrices(headers)) throw notHoldings(name, "prices");
  const rows = all.slice(start);
  if (chosen) return { headers, columns: chosen, rows };
  const used = [...headers.keys()].filter((column) => samples.some((row) => row[column]));
  if (!hasHeader && used.length === 2) {
    const [symbol, quantity] = samples.some((row) => isAmount(row[used[1]])) ? used : used.toReversed();
    return { headers, columns: { symbol, quantity }, rows };
  }
  const balances = cashTable(rows, headers);
  if (balances) return balances;
  const columns = columnsByProduct(rows, columnsOf(headers, samples));
  if (columns) return { headers, columns, rows };
  const message = `${name} doesn't show which columns are the symbol and the number of shares.`;
  throw new ReadError(message, { kind: "columns", headers, samples });
}

/** Each sheet's tables. An export may have one for each account. */
export function tablesOf(sheets: Rows[], name: string, chosen?: Chosen): Table[][] {
  const found = sheets.map(tablesUnderHeaders);
  const kinds = found.flat().map(kindOf);
  if (!kinds.length) return [[tableWithoutHeader(sheets.find((rows) => rows.length) ?? [], name, chosen)]];
  const wanted = USABLE_KINDS.find((kind) => kinds.includes(kind));
  if (!wanted) throw notHoldings(name, kinds[0]);
  return found.map((tables) => tables.filter((table) => kindOf(table) === wanted));
}
