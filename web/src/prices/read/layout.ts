/** Work out a table's layout: which column holds what. */
import rules from "@spec/inference.json";
import vocabulary from "@spec/vocabulary.json";
import { count, upTo } from "../../support/lists";
import { chainMessage } from "../chain";
import { refusal, someOf, type MessageKey, type Values } from "../messages";
import { ReadError, type ReadOptions } from "../options";
import { isChain } from "./chainEntries";
import { dayInFileName } from "./dates";
import { factsInTitles, fieldOf, type Facts } from "./facts";
import { cell, findHeader, samplesOf, termsOf, textsOf, type Header, type Rows } from "./header";
import { BAR, barIn, barInUsualOrder, pricesIn, volumeIn, type Columns, type Logs } from "./inference";
import { isNumber } from "./numbers";
import { logsIn, sampleOf, type Sample } from "./sample";
import { isNotAPrice, isTicker, isTickerHeader, keyOf, type AnyRole, type Term } from "./vocabulary";

const LABELS: AnyRole[] = ["symbol", "name", "series", "currency"];
/** The number columns of each symbol that the header names, or of "" where it names none. */
type Groups = Map<string, Columns>;

/** What is wanted of a table. */
export interface ReadRequest {
  options: ReadOptions;
  /** With no close, each column of numbers is a series of its own. */
  anyNumbers?: boolean;
}

interface Priced {
  groups: Groups;
  /** The columns that their numbers told. */
  inferred?: Columns;
}

export interface Layout extends Priced {
  /** It has no date where the file's name gives one. */
  header: Header;
  labels: Columns;
  sample: Sample;
  /** Each symbol's other columns of numbers, by header. */
  others: Map<string, Map<string, number>>;
  /** The columns that may describe the security, each with the field that it names. */
  factColumns: [field: string, column: number][];
  /** What the rows above the header say of it. */
  titles: Facts;
}

/** Find a group's column of dates. A table that stands beside others has its own. */
export const dateOf = ({ header }: Layout, group: Columns): number | undefined =>
  header.sideBySide.find(({ columns }) => columns.includes(Math.min(...group.values())))?.date ?? header.date;

export function usedBy(layout: Layout): number[] {
  const own = [...layout.groups.values()].flatMap((group) => [dateOf(layout, group), ...group.values()]);
  const others = [...layout.others.values()].flatMap((group) => [...group.values()]);
  const facts = layout.factColumns.map(([, column]) => column);
  return [
    ...own,
    ...others,
    ...facts,
    ...layout.labels.values(),
    layout.sample.clock,
    ...layout.sample.keys,
  ].filter((at) => at !== undefined);
}

export function askForColumns(key: MessageKey, name: string, header: Header, values: Values = {}): ReadError {
  const headers = header.names.map((text, at) => text.slice(0, 30) || `column ${at + 1}`);
  const samples = header.rows.slice(0, 5).map((row) => headers.map((_, column) => cell(row, column)));
  const listed = someOf(headers.slice(0, 12), headers.length);
  return refusal(key, { name, headers: listed, ...values }, { kind: "columns", headers, samples });
}

const hasClose = (columns: Columns): boolean => columns.has("close") || columns.has("adj_close");
const closeIn = (column: number): Columns => new Map([["close", column]]);
const alone = (...parts: Columns[]): Groups => new Map([["", new Map(parts.flatMap((part) => [...part]))]]);

export function findLayout(head: Rows, name: string, request: ReadRequest): Layout {
  if (!request.options.columns && isChain(head)) throw new ReadError(chainMessage("isChain", { name }));
  let header = findHeader(head);
  const terms = termsOf(header.names);
  const numeric = numericColumns(header, terms, name);
  const named: Columns = new Map();
  for (const [role, wanted] of Object.entries(request.options.columns ?? {})) {
    if (wanted) named.set(role as AnyRole, columnNamed(role, wanted, name, header));
  }
  if (named.has("date")) header = { ...header, date: pop(named, "date"), sideBySide: [] };
  const spoken = new Set([header.date, ...named.values()].filter((column) => column !== named.get("close")));
  const groups = knownGroups(header, terms, spoken);
  let known = pop(groups, "") ?? new Map<AnyRole, number>();
  const labels: Columns = new Map();
  for (const role of LABELS) {
    for (const column of [pop(known, role), pop(named, role)])
      if (column !== undefined) labels.set(role, column);
  }
  const symbol = labels.get("symbol") ?? pop(labels, "name") ?? tickerColumn(header, numeric);
  if (symbol !== undefined) labels.set("symbol", symbol);
  if (header.date === undefined && !(labels.has("symbol") && dayInFileName(name) > 0)) {
    throw askForColumns("noDate", name, header);
  }

  if (named.has("close") && known.get("close") !== named.get("close")) {
    known = new Map([...known].filter(([role]) => role === "volume")); // the bar that is known is not its own
  }
  const dates = [header.date, ...header.sideBySide.map(({ date }) => date)];
  const taken = new Set([...dates, ...labels.values(), ...named.values()]);
  const sample = sampleOf(header, terms, symbol, taken);
  const others = numeric.filter((at) => !taken.has(at) && at !== sample.clock && terms[at]?.role !== "date");
  known = new Map([...known, ...named]);
  const priced =
    inGroups(groups, known) ?? pricesOf({ header, sample, labels }, known, others, request.anyNumbers);
  if (!priced?.groups.size) throw askForColumns("noClose", name, header);
  // A long average is empty in all the first rows.
  const spare = upTo(terms.length).filter(
    (at) => others.includes(at) || (!taken.has(at) && startsEmpty(header, at)),
  );
  return {
    header,
    labels,
    sample,
    ...priced,
    others: otherColumns(header, priced.groups, spare),
    factColumns: factColumns(header, labels),
    titles: factsInTitles(head.slice(0, Math.max(0, header.firstRow - Number(header.names.some(Boolean))))),
  };
}

/** Find the columns that describe the security, but not names that stand in for the symbols. */
function factColumns({ names }: Header, labels: Columns): Layout["factColumns"] {
  const named = [...labels].filter(([role]) => role === "name" || role === "currency");
  const found = names.map((name, at): [string, number] => [fieldOf(name) ?? "", at]);
  return [
    ...named,
    ...found.filter(([field, at]) => field && !(field === "name" && at === labels.get("symbol"))),
  ];
}

/** Give each spare column to its symbol. Among several symbols, it must stand under its own. */
function otherColumns({ names, symbols }: Header, groups: Groups, spare: number[]): Layout["others"] {
  const priced = new Set([...groups.values()].flatMap((group) => [...group.values()]));
  const others = new Map([...groups.keys()].map((symbol) => [symbol, new Map<string, number>()]));
  for (const column of spare) {
    const own = others.get(groups.size === 1 ? [...groups.keys()][0] : cell(symbols, column));
    const name = cell(names, column);
    if (name && !priced.has(column) && !own?.has(name)) own?.set(name, column);
  }
  return others;
}

function pop<Key, Value>(map: Map<Key, Value>, key: Key): Value | undefined {
  const value = map.get(key);
  map.delete(key);
  return value;
}

/** The columns with a number among the first rows. Refuses what is no table at all. */
function numericColumns(header: Header, terms: (Term | undefined)[], name: string): number[] {
  const samples = samplesOf(header);
  const figures = (column: number) => count(samples, (row) => isNumber(cell(row, column)));
  const numeric = upTo(terms.length).filter((column) => column !== header.date && figures(column));
  const isHeaded = 2 * count(terms) > terms.length;
  const hasFigures = numeric.some((column) => figures(column) > Math.max(2, samples.length / 2));
  if (!samples.length || !(isHeaded || hasFigures || header.date !== undefined)) {
    throw refusal(isHeaded ? "noRows" : "noTable", { name });
  }
  return numeric;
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

function knownGroups(header: Header, terms: (Term | undefined)[], taken: Set<unknown>): Groups {
  const groups: Groups = new Map();
  const known = terms.flatMap((term, column) => {
    if (!term || term.role === "date") return [];
    const symbol = header.symbols[column] ?? term.symbol;
    const group: Columns = groups.get(symbol) ?? new Map();
    groups.set(symbol, group);
    const idle = !LABELS.includes(term.role) && !/[1-9]/.test(textsOf(header, column).join(""));
    return [{ column, group, role: term.role, order: (idle ? 1e6 : 0) + term.rank }];
  });
  for (const { column, group, role } of known.sort((one, other) => one.order - other.order)) {
    if (taken.has(column)) continue;
    const rival = group.get(role);
    if (rival === undefined) group.set(role, column);
    // Tables side by side, with no titles: only the user knows which is meant.
    else if (role === "close" && header.names[rival] === header.names[column]) return new Map();
  }
  return groups;
}

/** The column of symbols in a table with no header. */
function tickerColumn(header: Header, numeric: number[]): number | undefined {
  const texts = upTo(header.names.length).filter((at) => at !== header.date && !numeric.includes(at));
  const holdsTickers = (column: number) => samplesOf(header).every((row) => isTicker(cell(row, column)));
  return header.names.some(Boolean) ? undefined : texts.find(holdsTickers);
}

/** The columns of prices, where the headers give each symbol its own close. */
function inGroups(groups: Groups, known: Columns): Priced | undefined {
  const priced = [...groups].filter(([, group]) => hasClose(group));
  if (priced.length === 1) priced[0][1] = new Map([...known, ...priced[0][1]]);
  return priced.length && !hasClose(known) ? { groups: new Map(priced) } : undefined;
}

/** Find the columns of prices: by the headers as far as they go, and then by the numbers. */
function pricesOf(
  { header, sample, labels }: Pick<Layout, "header" | "sample" | "labels">,
  known: Columns,
  others: number[],
  anyNumbers = false,
): Priced | undefined {
  if (header.sideBySide.length)
    return { groups: hasClose(known) ? alone(known) : oneCloseEach(header, others) };

  const terms = termsOf(header.names);
  // What looks like a symbol in HIGH_1 is none, where no close has it.
  const unknown = others.filter((at) => terms[at]?.symbol !== "" && !isNotAPrice(header.names[at]));
  const inBar = BAR.flatMap((role) => known.get(role) ?? []);
  const headed = others.filter((column) => header.names[column] || !header.names.some(Boolean));
  const names = headed.map((column) => header.names[column]);
  const areTickers = known.size < Math.max(2, names.length / 5) && names.every(isTickerHeader);
  // So many tickers are no one security's columns, whatever their numbers look like.
  const isClearlyWide = areTickers && new Set(names).size > rules.mostColumns;
  const isOpen = unknown.length && !isClearlyWide && inBar.length < BAR.length;
  const told = isOpen ? [...new Set([...unknown, ...inBar])] : [];
  const logs = logsIn(
    header,
    sample,
    told.sort((one, other) => one - other),
  );
  const inferred = inferredBar(header, logs, known);
  if (inferred.size) return { groups: alone(known, inferred), inferred };
  if (hasClose(known)) return { groups: alone(known) };

  // A symbol that was listed late, or has been delisted, has no number among the first rows.
  const isLate = (name: string, at: number) =>
    name &&
    startsEmpty(header, at) &&
    ![...labels.values()].includes(at) &&
    mayNameSymbol(name, areTickers && names.length > 1);
  const wide: Groups = new Map(
    header.names.flatMap((name, at) =>
      headed.includes(at) || isLate(name, at) ? [[name, closeIn(at)] as const] : [],
    ),
  );
  if (headed.length === 1 && (anyNumbers || !(known.size || isNotAPrice(names[0])))) {
    const isWide = wide.size > 1 && !labels.size && (anyNumbers || [...wide.keys()].every(isTickerHeader));
    return { groups: isWide ? wide : alone(closeIn(headed[0])) };
  }
  const hasNoBar = [...known.keys()].every((role) => role === "volume");
  const prices = hasNoBar ? pricesIn(logs).filter((column) => headed.includes(column)) : [];
  const areDistinct = names.length > 1 && new Set(names).size === names.length;
  if (areDistinct && (anyNumbers || areTickers || prices.length === headed.length)) return { groups: wide };
  if (prices.length === 1) return { groups: alone(known, closeIn(prices[0])), inferred: closeIn(prices[0]) };
}

/** Among tickers, AVGO is one too, and no average. */
const mayNameSymbol = (name: string, isAmongTickers: boolean): boolean =>
  !isNotAPrice(name) || (isAmongTickers && isTickerHeader(name));

/** What the numbers add to the headers, if they agree with them. */
function inferredBar(header: Header, logs: Logs, known: Columns): Columns {
  const areTickers = [...logs.keys()].every((column) => isTickerHeader(header.names[column]));
  const bar = barIn(logs, known.get("close")) ?? (areTickers ? undefined : barInUsualOrder(logs));
  if (!bar || BAR.some((role) => known.has(role) && known.get(role) !== bar.get(role))) return new Map();
  const volume = volumeIn(logs, bar);
  if (volume !== undefined) bar.set("volume", volume);
  return new Map([...bar].filter(([role]) => !known.has(role)));
}

/** Take the one column of numbers in each of several titled tables for its close. */
function oneCloseEach({ symbols }: Header, numeric: number[]): Groups {
  const groups: Groups = new Map(symbols.length ? numeric.map((at) => [symbols[at], closeIn(at)]) : []);
  return groups.size === numeric.length ? groups : new Map();
}

const startsEmpty = (header: Header, column: number): boolean =>
  samplesOf(header).every((row) => vocabulary.unfilledCells.includes(cell(row, column).toUpperCase()));
