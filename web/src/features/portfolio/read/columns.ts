/** Which column of a broker's table holds what. */
import { isNumber, keyOf } from "../../../prices/read";
import { unitIn } from "../../../risk/currencies";
import vocabulary from "@spec/holdings.json";

export type Role = keyof typeof vocabulary.columns;

export interface Layout {
  /** All empty in a table with no header. */
  headers: string[];
  columns: Partial<Record<Role, number>>;
}

export type Table = Layout & { rows: string[][] };

const LONGEST_HEADER = 60;
/** The sections of a statement that list what is held. */
const OPEN_POSITIONS = new RegExp(`(${vocabulary.openPositions})(?![a-zü])`, "i");
const ROLES = Object.entries(vocabulary.columns).map(
  ([role, list]) => [role as Role, list.split(", ").map(keyOf)] as const,
);
const KNOWN = new Set(["date", ...ROLES.flatMap(([, known]) => known)]);

/** List the ways to read a header: "Qty (Quantity)" is also "Qty", but "Price %" is no price. */
function keysOf(header: string): string[] {
  if (header.length > LONGEST_HEADER || header.includes("%")) return [];
  const withoutUnit = header.split(/[\s_]+/).filter((word) => !unitIn(word) && !/^(in|en|em)$/i.test(word));
  return [header, header.replace(/[([].*/, ""), withoutUnit.join("")].map(keyOf);
}

/** The columns whose headers are understood. `below` tells words from numbers. */
export function columnsOf(row: string[], below: string[][]): Layout["columns"] {
  const keys = row.map(keysOf);
  const columns: Layout["columns"] = {};
  const isAmount = (text: string) => /^[^\p{L}]*\d/u.test(text) || isNumber(text);
  // "Holding" may head the names or the quantities, and "Position" the quantities or long and short.
  const suits = (role: Role, column: number) =>
    !["name", "quantity"].includes(role) ||
    below.every((cells) => !cells[column]) ||
    below.some((cells) => cells[column] && isAmount(cells[column]) === (role === "quantity"));
  for (const [role, known] of ROLES) {
    const isFree = (column: number) => !Object.values(columns).includes(column) && suits(role, column);
    const found = known.map((word) => keys.findIndex((own, column) => own.includes(word) && isFree(column)));
    columns[role] = found.find((column) => column >= 0);
  }
  return columns;
}

/** The layout that a row gives, if it is a header of holdings. */
export function layoutOf(row: string[], below: string[][]): Layout | undefined {
  if (row.length < 2 || row.some(isNumber)) return undefined;
  const columns = columnsOf(row, below);
  const isNamed = (columns.symbol ?? columns.name) !== undefined;
  return isNamed && columns.quantity !== undefined ? { headers: row, columns } : undefined;
}

/** Of any table, such as one of dividends under that of the holdings. */
export const isHeader = (row: string[]): boolean =>
  !/\d/.test(row.join()) && row.filter((text) => keysOf(text).some((key) => KNOWN.has(key))).length > 1;

const has = (headers: string[], pattern: RegExp): boolean =>
  headers.some((header) => pattern.test(keyOf(header)));

export const isOfPrices = (headers: string[]): boolean =>
  has(headers, /^date$/) && has(headers, /^close/) && !has(headers, /^(quantity|qty|shares|units)/);

/** Of the tables in one file, only those of the first of these kinds count. Purchases add up to holdings. */
export const USABLE_KINDS = ["holdings", "purchases", "amounts"] as const;

/** Tables of prices, trades and dividends also have names and numbers. */
export function kindOf({ headers, columns }: Layout): (typeof USABLE_KINDS)[number] | "trades" | "prices" {
  const isOtherSection = headers[1] === "Header" && !OPEN_POSITIONS.test(headers[0]);
  if (isOtherSection || has(headers, /^(settle(ment)?date|proceeds|orderid|tradeid)$/)) return "trades";
  if (isOfPrices(headers)) return "prices";
  if (has(headers, /^(transactiontype|transcode|action|buysell|bs)$/)) return "purchases";
  return /^amount/i.test(headers[columns.quantity ?? 0]) ? "amounts" : "holdings";
}
