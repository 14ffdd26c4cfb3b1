/** Find the tables anywhere in JSON: lists of records or of rows, records by date, or lists side by side. */
import { groupBy, leastBy } from "../../support/lists";
import { refusal } from "../messages";
import { isWrittenDate } from "./dates";
import { fieldOf, type Facts } from "./facts";
import type { Rows } from "./header";
import type { Sheet } from "./table";
import { symbolIn } from "./tickers";
import { isNotAPrice, isTicker, termOf } from "./vocabulary";

const DEEPEST = 12;
const LONGEST_LIST_IN_A_RECORD = 8;
type Path = string[];

/** A list, or an object whose keys are dates or numbers. */
interface Series {
  path: Path;
  items: unknown[];
  /** Empty for a list. */
  keys: string[];
}

const isNode = (value: unknown): value is object => typeof value === "object" && value !== null;
const isRecord = (value: unknown): value is object => isNode(value) && !Array.isArray(value);
const isDigits = (text: string): boolean => /^[0-9]+$/.test(text);
const lastName = (path: Path): string => path.findLast((key) => !isDigits(key)) ?? "";
const tickerIn = (path: Path): string => path.findLast((key) => isTicker(key) && !isDigits(key)) ?? "";
const textOf = (value: unknown): string => (["string", "number"].includes(typeof value) ? String(value) : "");

export function sheetsOfJson(text: string, name: string): Sheet[] {
  const series: Series[] = [];
  const scalars: [Path, string][] = [];
  gather(parsed(text, name), [], series, scalars);
  const symbols = scalars.filter(([path]) => /symbol$|ticker$/i.test(path[path.length - 1]));
  const scopes = factsByScope(scalars);
  const found = tablesIn(series).filter(([, [first]]) => first.length > 1);
  // As in {"AAPL": {"prices": ...}, "MSFT": ...}.
  const areKeyed = new Set(found.map(([path]) => tickerIn(path)).filter(Boolean)).size > 1;
  const tables = found
    .map(([path, rows]) => ({ path, rows, title: lastName(path) }))
    .filter(({ title }) => !isNotAPrice(title) && termOf(title)?.role !== "volume");
  const bySymbol = groupBy(
    tables,
    ({ title, path }) =>
      (areKeyed || isTicker(title) ? tickerIn(path) : "") || symbolIn(nearest(symbols, path) ?? ""),
  );
  return [...bySymbol].flatMap(([symbol, own]) => {
    const longest = own.reduce((most, { rows }) => Math.max(most, rows.length), 0);
    // Shorter ones list such things as splits.
    const long = own.filter(({ rows }) => 2 * rows.length > longest);
    return long.map(({ title, rows, path }) => {
      const facts = path.flatMap((_, up) => scopes.get(path.slice(0, path.length - up).join("\0")) ?? []);
      return { name, title, symbol, blocks: [rows], hasDecimalPoints: true, facts };
    });
  });
}

/**
 * The facts that hold for the tables under each path. A block such as "meta" also speaks for the tables
 * beside it, unless another such block disagrees.
 */
function factsByScope(scalars: [Path, string][]): Map<string, Facts> {
  const stated = scalars.flatMap(([path, value]) => {
    const [key, field] = [path[path.length - 1], fieldOf(path[path.length - 1])];
    const isBlock = path.length > 2 && !isTicker(path[path.length - 2]);
    const scopes = (isBlock ? [-1, -2] : [-1]).map((end) => path.slice(0, end).join("\0"));
    return field ? scopes.map((scope) => ({ scope, key, field, value })) : [];
  });
  const scopes = new Map<string, Facts>();
  for (const [{ scope, field, value }, ...others] of groupBy(
    stated,
    (one) => `${one.scope}\0${one.key}`,
  ).values()) {
    if (others.every((other) => other.value === value))
      scopes.set(scope, [...(scopes.get(scope) ?? []), [field, value]]);
  }
  return scopes;
}

/** A list of the one value, or of the records on each line. A code fence or a comment is dropped. */
function parsed(text: string, name: string): unknown {
  const values = text.replace(/^(?:```|\/\/).*/gm, "").replace(/}\s*\n{/g, "},{");
  try {
    return JSON.parse(`[${values.replace(/([:,[]\s*)(?:NaN|-?Infinity)(?=\s*[,\]}])/g, "$1null")}]`); // as Python writes
  } catch {
    throw refusal("damaged", { name });
  }
}

function gather(node: unknown, path: Path, series: Series[], scalars: [Path, string][]): void {
  if (textOf(node)) scalars.push([path, textOf(node)]);
  if (!isNode(node) || path.length > DEEPEST) return;
  const items: unknown[] = Object.values(node);
  if (
    items.length &&
    isSeries(node) &&
    !holdsATable(items[0], Math.min(items.length, LONGEST_LIST_IN_A_RECORD))
  ) {
    series.push({ path, items, keys: Array.isArray(node) ? [] : Object.keys(node) });
  } else {
    for (const [key, item] of Object.entries(node)) gather(item, [...path, key], series, scalars);
  }
}

const isSeries = (node: object): boolean =>
  Array.isArray(node) ||
  Object.keys(node)
    .slice(0, 1)
    .some((key) => isDigits(key) || isWrittenDate(key));

/** Whether an item holds a table, as against being a row of one. */
function holdsATable(item: unknown, longestList: number, depth = 0): boolean {
  if (!isNode(item) || depth > DEEPEST) return false;
  if (Array.isArray(item) && !depth) return isNode(item[0]);
  const values: unknown[] = Object.values(item);
  if (values.length > longestList && isSeries(item)) return true;
  return (Array.isArray(item) ? values.slice(0, 1) : values).some((one) =>
    holdsATable(one, longestList, depth + 1),
  );
}

function tablesIn(series: Series[]): [Path, Rows][] {
  const tables: [Path, Rows][] = [];
  const columns: Series[] = [];
  for (const one of series) {
    const { path, items, keys } = one;
    const [first] = items;
    if (isRecord(first)) {
      const records = items.map((item) => flat(item));
      const names = [...new Set(records.flatMap((record) => [...record.keys()]))];
      const values = records.map((record) => names.map((name) => record.get(name)));
      tables.push([path, rowsOf(names, values, keys)]);
    } else if (Array.isArray(first)) {
      const headers = series.filter((other) => areNames(other.items, first.length));
      const names = nearest(
        headers.map((other) => [other.path, other.items as string[]]),
        path,
      );
      tables.push([path, rowsOf(names ?? [], items.filter(Array.isArray), keys)]);
    } else if (
      typeof first === "string" &&
      first.split(",").length > 2 &&
      isWrittenDate(first.split(",")[0])
    ) {
      tables.push([path, items.map((item) => textOf(item).split(","))]);
    } else columns.push(one);
  }
  const alike = groupBy(columns, ({ items, keys }) => [items.length, keys].join());
  return [...tables, ...[...alike.values()].flatMap(sideBySide)];
}

/** Lists of one length. Where a name comes again, the next symbol's begin. */
function sideBySide(columns: Series[]): [Path, Rows][] {
  const tables: Series[][] = [[]];
  for (const one of columns) {
    if (tables[tables.length - 1].some(({ path }) => lastName(path) === lastName(one.path))) tables.push([]);
    tables[tables.length - 1].push(one);
  }
  return tables.map((own) => {
    const names = own.map(({ path }) => lastName(path) || "value");
    const values = own[0].items.map((_, row) => own.map(({ items }) => items[row]));
    return [own[0].path.slice(0, -1), rowsOf(names, values, own[0].keys)];
  });
}

function rowsOf(names: string[], values: unknown[][], keys: string[]): Rows {
  const rows = values.map((row, at) => [...keys.slice(at, at + 1), ...row.map(textOf)]);
  return names.length ? [keys.length ? ["", ...names] : names, ...rows] : rows;
}

/** The fields of a record and of those inside it. Of two with one name, the first is kept. */
function flat(record: unknown, depth = 0, fields = new Map<string, unknown>()): Map<string, unknown> {
  for (const [name, value] of isRecord(record) && depth < DEEPEST ? Object.entries(record) : []) {
    if (isRecord(value)) flat(value, depth + 1, fields);
    else if (!fields.has(name)) fields.set(name, value);
  }
  return fields;
}

const areNames = (items: unknown[], count: number): boolean =>
  items.length === count && items.every((item) => typeof item === "string" && !/^[0-9]/.test(item));

function nearest<T>(found: [Path, T][], path: Path): T | undefined {
  const shared = (other: Path) =>
    [...path, undefined].findIndex((key, at) => key === undefined || key !== other[at]);
  return leastBy(found, ([other]) => -shared(other))?.[1];
}
