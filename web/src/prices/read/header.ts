/** Find where a table starts: its header, among titles and notes, and its column of dates. */
import vocabulary from "@spec/vocabulary.json";
import { count, leastBy, upTo } from "../../support/lists";
import { datedIn, isWrittenDate, readingsOf } from "./dates";
import { isNumber } from "./numbers";
import { termOf, type AnyRole, type Term } from "./vocabulary";

export type Rows = string[][];
/** How far down a file the table must have begun. */
export const HEAD_ROWS = 200;
export const SAMPLE_ROWS = 30;
/** How far to the right a column of dates is looked for, unless its header names it. */
export const DATE_COLUMNS = 30;
const CLOCK = /^(?:[0-9]{1,2}:[0-9]{2}.{0,12}|0{1,6})$/;
const INITIALS = new Map(Object.entries(vocabulary.initials) as [string, AnyRole][]);

export interface Header {
  /** One for each column; all empty in a table with no header. */
  names: string[];
  /** From a second header row that gives each column's symbol; empty if there is none. */
  symbols: string[];
  firstRow: number;
  /** The first of those under it that are not empty. */
  rows: Rows;
  date?: number;
  /** Tables that stand side by side. */
  sideBySide: TableColumns[];
}

interface TableColumns {
  date: number;
  columns: number[];
}

export const cell = (row: string[], column: number): string => row[column]?.trim() ?? "";
export const isFilled = (row: string[]): boolean => row.some((text) => text.trim());
export const samplesOf = ({ rows }: Header): Rows => rows.slice(0, SAMPLE_ROWS);
export const textsOf = ({ rows }: Header, column: number, some = upTo(rows.length)): string[] =>
  some.map((row) => cell(rows[row], column));
const widest = (rows: Rows): number => Math.max(0, ...rows.map((row) => row.length));
const dated = (texts: string[]): boolean[] => datedIn(readingsOf(texts));
const isClose = (term?: Term): boolean => term?.role === "close" || term?.role === "adj_close";

/** Look up each header's meaning. O, H, L, C and DAY are also tickers, so they count only in company. */
export function termsOf(names: string[]): (Term | undefined)[] {
  const lower = names.map((name) => name.toLowerCase());
  const initials = [..."ohlc"].every((letter) => lower.includes(letter));
  const terms = names.map((name, column) => {
    const role = initials && INITIALS.get(lower[column]);
    return role ? { role, rank: 0, symbol: "" } : termOf(name);
  });
  // CH_SYMBOL shows that CH is no symbol.
  const prefixes = terms.flatMap((term) => (term?.role === "symbol" ? term.symbol : []));
  const hasClose = terms.some((term) => term?.role === "close" || term?.role === "adj_close");
  return terms.map((term, column) => {
    if (!hasClose && vocabulary.alsoTickers.includes(names[column])) return undefined;
    return term && prefixes.includes(term.symbol) ? { ...term, symbol: "" } : term;
  });
}

export function findHeader(head: Rows): Header {
  const known = rowOfKnownWords(head);
  const [at, firstRow] = known === undefined ? rowAboveDates(head) : [known, known + 1];
  let names = at === undefined ? [] : head[at].map((name) => name.trim());
  const rows = head.slice(firstRow).filter(isFilled);
  const samples = rows.slice(0, SAMPLE_ROWS);
  const date = dateColumn(names, samples);
  if (at === undefined) names = upTo(widest(samples)).map(() => "");
  else if (lacksFirstName(names, samples, date)) names = ["", ...names];
  const sideBySide = findSideBySide(names, samples, date);
  const header = { names, symbols: [], firstRow, rows, date, sideBySide };
  if (at === undefined) return header;
  if (sideBySide.length)
    return { ...header, symbols: titlesOf(head.slice(0, at + 1), sideBySide, names.length) };
  const row = [at + 1, at - 1].find((near) => head[near] && givesSymbols(head[near], names, date));
  if (row === undefined) return header;
  const symbols = names.map((_, column) => cell(head[row], column));
  return {
    ...header,
    names: fillMerged(names, symbols),
    symbols: fillMerged(symbols, names),
    firstRow: Math.max(at, row) + 1,
  };
}

function rowOfKnownWords(head: Rows): number | undefined {
  let [best, bestScore] = [undefined as number | undefined, 0];
  head.forEach((row, at) => {
    const terms = termsOf(row.filter((text) => !/^[0-9.]+$/.test(text)).map((text) => text.trim()));
    if (count(terms) < 2 || !terms.some(isClose) || row.slice(0, DATE_COLUMNS).some(isWrittenDate)) return;
    const score = (row.some(isNumber) ? 0 : 1e9) + count(terms);
    if (score > bestScore) [best, bestScore] = [at, score];
  });
  return best;
}

/** The fullest of the last few rows before the dates, if any could be a header; and where data starts. */
function rowAboveDates(head: Rows): [number | undefined, number] {
  const filled = upTo(head.length).filter((at) => isFilled(head[at]));
  const date = dateColumn(
    [],
    filled.slice(-SAMPLE_ROWS).map((at) => head[at]),
  );
  const isData =
    date === undefined
      ? filled.map((at) => head[at].some(isNumber))
      : dated(filled.map((at) => cell(head[at], date))).map((has, at) => has && head[filled[at]].length > 1);
  const start = filled[isData.indexOf(true)] ?? head.length;
  const width = head[start]?.length ?? 2;
  const fullness = (at: number) => count(head[at].map((text) => text.trim()));
  const best = filled
    .filter((at) => at < start)
    .slice(-3)
    .filter((at) => head[at].length >= 2 && 2 * fullness(at) >= Math.min(width, 4))
    .sort((one, other) => fullness(one) - fullness(other))
    .at(-1);
  return [best, best === undefined ? start : best + 1];
}

/** Find the column of dates: by its header, or else by written dates, or else by bare numbers. */
function dateColumn(names: string[], samples: Rows): number | undefined {
  const terms = termsOf(names);
  // A header of several rows may name its dates last.
  for (const term of samples.slice(0, 2).map((row) => termOf(cell(row, 0))))
    if (term?.role === "date") terms[0] = term;
  const rank = (column: number) => terms[column]?.rank ?? 0;
  const named = upTo(terms.length)
    .filter((column) => terms[column]?.role === "date")
    .sort((one, other) => rank(one) - rank(other));
  const others = upTo(Math.min(DATE_COLUMNS, widest(samples)));
  const texts = (column: number) => samples.map((row) => cell(row, column));
  const holdsDates = (flags: boolean[]) => count(flags) >= Math.max(1, samples.length / 4);
  const isNamed = named.some((column) => !texts(column).every((text) => CLOCK.test(text)));
  const bare = (isNamed ? [] : others.slice(0, 3)).filter(
    (column) => !terms[column] && areBareDates(texts(column), column === 0),
  );
  return (
    named.find((column) => holdsDates(dated(texts(column)))) ??
    (isNamed && names.length >= widest(samples) ? [] : others).find((column) =>
      holdsDates(texts(column).map(isWrittenDate)),
    ) ??
    leastBy(bare, (column) => -Math.max(...texts(column).map((text) => text.length)))
  );
}

/** Whether bare numbers are dates. A price or a volume may spell one, but not row after row in order. */
function areBareDates(texts: string[], isFirst: boolean): boolean {
  const isInOrder = [texts, texts.toReversed()].some((some) =>
    some.every((text, at) => !at || some[at - 1] <= text),
  );
  const fits = ({ length }: string) => isFirst || length === 8 || (isInOrder && [6, 10, 13].includes(length));
  return 2 * count(dated(texts.map((text) => (fits(text) ? text : "")))) > texts.length;
}

/** Find tables side by side: each has its own dates, and all have a close or none has a known word. */
function findSideBySide(names: string[], samples: Rows, date?: number): TableColumns[] {
  if (date === undefined || date >= names.length || names.length < 4) return [];
  const [terms, all] = [termsOf(names), upTo(names.length)];
  const top = samples.find((row) => dated([cell(row, date)])[0]) ?? [];
  const numbersIn = (columns: number[]) => count(columns, (at) => isNumber(cell(top, at)));
  const dates = all.filter((at) => isWrittenDate(cell(top, at)) || terms[at]?.role === "date");
  if (dates.length < 2) return [];
  const datesLead = numbersIn(all.slice(dates[dates.length - 1] + 1)) > 0;
  const edges = datesLead ? dates : [0, ...dates.map((at) => at + 1)];
  const sideBySide = dates.map((own, at) => ({ date: own, columns: all.slice(edges[at], edges[at + 1]) }));
  const others = sideBySide.map(({ columns }) => columns.filter((at) => !dates.includes(at)));
  const sizes = new Set(others.map(numbersIn));
  const isAlike =
    others.every((own) => own.some((at) => isClose(terms[at]))) || !others.flat().some((at) => terms[at]);
  // One table may also have a second date after its prices, such as the time of the close.
  return isAlike && !sizes.has(0) && (datesLead || sizes.size === 1) ? sideBySide : [];
}

/** Each column's symbol, from the nearest row that has a different word of its own over every table. */
function titlesOf(rows: Rows, sideBySide: TableColumns[], width: number): string[] {
  for (const row of rows.toReversed()) {
    const titles = sideBySide.flatMap(({ columns }) => {
      const words = new Set(columns.map((at) => cell(row, at)).filter((text) => text && !termOf(text)));
      return words.size === 1 ? [...words] : [];
    });
    if (new Set(titles).size < sideBySide.length) continue;
    return upTo(width).map((at) => titles[sideBySide.findIndex(({ columns }) => columns.includes(at))] ?? "");
  }
  return [];
}

/** Whether the header is one column short, as when R or pandas writes none over the row names. */
function lacksFirstName(names: string[], samples: Rows, date?: number): boolean {
  if (date === undefined || date >= names.length || termOf(names[date])?.role === "date") return false;
  return 2 * count(samples.map((row) => row.length === names.length + 1 && row.at(-1))) > samples.length;
}

function givesSymbols(row: string[], names: string[], date?: number): boolean {
  if (date === undefined || dated([cell(row, date)])[0] || !isFilled(row.slice(date + 1))) return false;
  const closes = termsOf(names.slice(date + 1)).filter(isClose);
  const repeated = new Set(closes.map((term) => JSON.stringify(term))).size < closes.length;
  return closes.length > 0 && (repeated || termOf(cell(row, date))?.role === "symbol");
}

/**
 * Copy each merged header cell across its columns. A merged cell is saved once, and stands for the empty ones
 * after it.
 */
function fillMerged(texts: string[], partners: string[]): string[] {
  let last = "";
  return texts.map((text, column) => (last = text || (partners[column] ? last : "")));
}
