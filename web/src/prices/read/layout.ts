/** Which column holds what. */
import vocabulary from "@spec/vocabulary.json";
import { refusal, someOf, type MessageKey, type Values } from "../messages";
import { dayInFileName } from "./dates";
import { cell, findHeader, termsOf, upTo, type Header, type Rows } from "./header";
import { isNumber } from "./numbers";
import type { ReadError, ReadOptions } from "../options";
import { isNotAPrice, isTicker, keyOf, type AnyRole, type Term } from "./words";

export type Columns = Map<AnyRole, number>;
const LABELS: AnyRole[] = ["symbol", "name", "series", "currency"];
export const BAR = ["open", "high", "low", "close"] as const;

export interface Layout {
  header: Header;
  /** Undefined where the file's name gives the date. */
  date?: number;
  labels: Columns;
  /** The number columns of each symbol that the header names, or of "" where it names none. */
  groups: Map<string, Columns>;
  /** Open, high, low and close were taken in that order, for want of a header. */
  guessed?: boolean;
}

export function askForColumns(key: MessageKey, name: string, header: Header, values: Values = {}): ReadError {
  const headers = header.names.map((text, at) => text.slice(0, 30) || `column ${at + 1}`);
  const samples = header.samples.slice(0, 5).map((row) => headers.map((_, column) => cell(row, column)));
  const listed = someOf(headers.slice(0, 12), headers.length);
  return refusal(key, { name, headers: listed, ...values }, { kind: "columns", headers, samples });
}

const hasClose = (columns: Columns): boolean => columns.has("close") || columns.has("adj_close");
const closeIn = (column: number): Columns => new Map([["close", column]]);
const alone = (columns: Columns) => new Map([["", columns]]);

/** `chosen` is what the user has named. With `anyNumbers`, an unknown column is a series of its own. */
export function findLayout(
  head: Rows,
  name: string,
  chosen: ReadOptions["columns"] = {},
  anyNumbers = false,
): Layout {
  const header = findHeader(head);
  const terms = termsOf(header.names);
  const figures = (column: number) => header.samples.filter((row) => isNumber(cell(row, column))).length;
  const numeric = upTo(terms.length).filter((column) => column !== header.date && figures(column));
  const isHeaded = 2 * terms.filter(Boolean).length > terms.length;
  const hasFigures = numeric.some((column) => figures(column) > Math.max(2, header.samples.length / 2));
  if (!header.samples.length || !(isHeaded || hasFigures || header.date !== undefined)) {
    throw refusal(isHeaded ? "noRows" : "noTable", { name });
  }

  const named: Columns = new Map();
  for (const [role, wanted] of Object.entries(chosen)) {
    if (wanted) named.set(role as AnyRole, columnNamed(role, wanted, name, header));
  }
  const date = pop(named, "date") ?? header.date;
  const taken = new Set([date, ...named.values()].filter((column) => column !== named.get("close")));
  const groups = knownGroups(header, terms, taken);
  let plain = pop(groups, "") ?? new Map<AnyRole, number>();
  const labels: Columns = new Map();
  for (const role of LABELS) {
    for (const column of [pop(plain, role), pop(named, role)])
      if (column !== undefined) labels.set(role, column);
  }
  const nameColumn = labels.has("symbol") ? undefined : pop(labels, "name");
  if (nameColumn !== undefined) labels.set("symbol", nameColumn);
  if (date === undefined && !(labels.has("symbol") && dayInFileName(name) > 0)) {
    throw askForColumns("noDate", name, header);
  }

  if (named.has("close") && plain.get("close") !== named.get("close")) {
    plain = new Map([...plain].filter(([role]) => role === "volume")); // not this close's bar
  }
  plain = new Map([...plain, ...named]);
  if (hasClose(plain)) return { header, date, labels, groups: alone(plain) };
  const priced = [...groups].filter(([, group]) => hasClose(group));
  if (priced.length === 1) priced[0][1] = new Map([...plain, ...priced[0][1]]);
  if (priced.length) return { header, date, labels, groups: new Map(priced) };

  const unknown = numeric.filter((column) => ![date, ...labels.values(), ...named.values()].includes(column));
  if (!header.names.some(Boolean)) return headerless({ header, date, labels }, unknown, name);
  return { header, date, labels, groups: unknownNames(header, unknown, plain, name, anyNumbers) };
}

function pop<Key, Value>(map: Map<Key, Value>, key: Key): Value | undefined {
  const value = map.get(key);
  map.delete(key);
  return value;
}

function columnNamed(role: string, wanted: string | number, name: string, header: Header): number {
  const roles = Object.keys(vocabulary.roles);
  if (!roles.includes(role)) throw refusal("noSuchRole", { role, roles: roles.join(", ") });
  const [text, keys] = [String(wanted), header.names.map(keyOf)];
  if (wanted === text && header.names.includes(text)) return header.names.indexOf(text);
  if (/^[0-9]+$/.test(text) && +text >= 1 && +text <= keys.length) return +text - 1;
  if (keyOf(text) && keys.includes(keyOf(text))) return keys.indexOf(keyOf(text));
  throw askForColumns("noSuchColumn", name, header, { column: wanted });
}

function knownGroups(header: Header, terms: (Term | undefined)[], taken: Set<unknown>): Map<string, Columns> {
  const groups = new Map<string, Columns>();
  const known = terms.flatMap((term, column) => {
    if (!term || term.role === "date") return [];
    const symbol = header.symbols[column] ?? term.symbol;
    const group: Columns = groups.get(symbol) ?? new Map();
    groups.set(symbol, group);
    const idle = term.role === "volume" && !header.samples.some((row) => /[1-9]/.test(cell(row, column)));
    return [{ column, group, role: term.role, order: (idle ? 1e6 : 0) + term.rank }];
  });
  for (const { column, group, role } of known.sort((one, other) => one.order - other.order)) {
    if (taken.has(column)) continue;
    const rival = group.get(role);
    if (rival === undefined) group.set(role, column);
    // Tables side by side: only the user knows which is meant.
    else if (role === "close" && header.names[rival] === header.names[column]) return new Map();
  }
  return groups;
}

/** A lone column of numbers is the close, and columns headed by tickers are a close each. */
function unknownNames(
  header: Header,
  unknown: number[],
  known: Columns,
  name: string,
  anyNumbers: boolean,
): Map<string, Columns> {
  const numeric = unknown.filter((column) => header.names[column]);
  const names = numeric.map((column) => header.names[column]);
  if (numeric.length === 1 && (anyNumbers || !(known.size || isNotAPrice(names[0])))) {
    return alone(closeIn(numeric[0]));
  }
  const distinct = names.length > 1 && new Set(names).size === names.length;
  if (!distinct || !(anyNumbers || (known.size < 2 && names.every(isTicker)))) {
    throw askForColumns("noClose", name, header);
  }
  // A symbol that was listed late has no number among the first rows.
  const isLateListing = (column: number) =>
    isTicker(header.names[column]) && !header.samples.some((row) => cell(row, column));
  const wide = upTo(header.names.length).filter(
    (column) => numeric.includes(column) || isLateListing(column),
  );
  return new Map(wide.map((column) => [header.names[column], closeIn(column)]));
}

function headerless(layout: Omit<Layout, "groups">, numeric: number[], name: string): Layout {
  const { header, date, labels } = layout;
  const symbol = upTo(header.names.length).find(
    (column) =>
      column !== date &&
      !numeric.includes(column) &&
      header.samples.every((row) => isTicker(cell(row, column))),
  );
  if (symbol !== undefined && !labels.has("symbol")) labels.set("symbol", symbol);
  if (numeric.length === 1) return { ...layout, groups: alone(closeIn(numeric[0])) };
  if (numeric.length < BAR.length) throw askForColumns("noClose", name, header);
  // Of more than five columns, none is surely the volume.
  const roles: readonly AnyRole[] = numeric.length === 5 ? [...BAR, "volume"] : BAR;
  return { ...layout, groups: alone(new Map(roles.map((role, at) => [role, numeric[at]]))), guessed: true };
}
