/** Parse a table's columns into dated numbers for each symbol, once its layout is known. */
import rules from "@spec/inference.json";
import vocabulary from "@spec/vocabulary.json";
import { count } from "../../support/lists";
import { isoDate } from "../calendars";
import { pick, rowsWhere, type NumberRole } from "../clean/bars";
import { countRows, refusal, repairFor } from "../messages";
import type { ReadOptions } from "../options";
import { OTHER, type Repair } from "../prices";
import type { Part, Parts } from "./panel";
import type { Distinct } from "./cells";
import { DAY, dayInFileName, isKnown } from "./dates";
import { timestampsOf, type Timestamps } from "./days";
import { factsInClose, SHARED, type Facts } from "./facts";
import { textsOf } from "./header";
import { BAR, couldBeBars, type Columns } from "./inference";
import { closesIn, inOrder, type Numbers } from "./intraday";
import { askForColumns, dateOf, type Layout } from "./layout";
import { decimalMarks } from "./decimalMarks";
import { ANY_POWER, LARGEST_PRICE_POWER, markOf, markVotes, toNumber, type Mark } from "./numbers";
import { rowsBySymbol } from "./tickers";
import type { Table } from "./table";
import { isTickerHeader, keyOf, type AnyRole } from "./vocabulary";

/** Past this, and a few rows for totals and typos, the fault is in how the file is read. */
const UNREADABLE_SHARE = 0.05;
const UNREADABLE_ROWS = 2;
const EVENT = new RegExp(vocabulary.eventRows, "i");

type Unreadable = Map<AnyRole, number[]>;
type FactColumns = (readonly [field: string, texts: Distinct])[];

/** Each symbol in a table, with the means to read its rows. `notes` are about the file as a whole. */
export function partsOf(table: Table, options: ReadOptions, notes: Repair[] = []): Parts {
  const { layout } = table;
  const dates = new Set([...layout.groups.values()].map((group) => dateOf(layout, group)));
  const timestampsIn = new Map([...dates].map((date) => [date, timestampsAt(table, options, date)]));
  const marks = decimalMarks(table, options.decimal);
  const hidden = hiddenSymbols(table, [...timestampsIn.values()][0]);
  const labels = new Map([...layout.labels, ...hidden]);
  const [symbols, series] = [labels.get("symbol"), labels.get("series")].map((at) =>
    table.columns[at ?? -1]?.distinct(),
  );
  const factTexts = layout.factColumns.map(([field, at]) => [field, table.columns[at].distinct()] as const);
  const read = [...layout.groups].map(([symbol, group]) => ({
    symbol,
    group,
    ...numbersOf(table, group, marks),
  }));
  const priced = symbolsWithPrices(layout, read);
  const factColumns = factTexts.filter(([field]) => priced.length < 2 || SHARED.includes(field));
  const parts = priced.flatMap(({ symbol, group, numbers, unreadable }) => {
    const timestamps = timestampsIn.get(dateOf(layout, group)) as Timestamps;
    const { days, times } = timestamps;
    const repairs = [
      ...notes,
      ...(table.notes ?? []),
      ...timestamps.repairs,
      ...reportUnreadable(table, group, days, numbers, unreadable),
      ...reportInferred(table, new Map([...(layout.inferred ?? []), ...hidden]), timestamps, numbers),
      ...dropMidpointSigns(table, group, days, numbers),
    ];
    const badCloses = new Set(unreadable.get("close"));
    function* kept() {
      for (let row = 0; row < table.length; row++) if (isKnown(days[row]) && !badCloses.has(row)) yield row;
    }
    Object.assign(
      numbers,
      otherNumbers(table, symbol, marks[group.get("close") ?? -1] ?? options.decimal ?? "."),
    );
    const fallback = priced.length === 1 && read.length > 1 ? table.symbol : symbol || table.symbol;
    const found = rowsBySymbol(symbols, series, kept(), fallback);
    const facts = tableFacts(table, group, found.length === 1 && priced.length < 2);
    const whole = { days, times, numbers, repairs, source: table.name, facts };
    return found.map(([own, rows]): Parts[number] => [own, partOf.bind(undefined, whole, factColumns, rows)]);
  });
  table.columns.forEach((cells) => cells.free());
  return parts;
}

/** Leave out a wide table's columns that never hold a price, unless they are tickers among several. */
function symbolsWithPrices<T extends { symbol: string; numbers: Numbers }>(
  { header, groups }: Layout,
  read: T[],
): T[] {
  const isWide = [...groups].every(([symbol, group]) => header.names[Math.min(...group.values())] === symbol);
  const filled = new Set(read.filter(({ numbers }) => !isWide || closesIn(numbers).some(isKnown)));
  const kept = read.filter((one) => filled.has(one) || (filled.size > 1 && isTickerHeader(one.symbol)));
  return kept.length ? kept : read;
}

/** What a symbol's close and the text around the table say. Several symbols can't share a name. */
function tableFacts({ layout, facts = [], name }: Table, group: Columns, isAlone: boolean): Facts {
  const close = group.get("close") ?? group.get("adj_close") ?? 0;
  const around: Facts = [...facts, ...layout.titles, ["isin", name]];
  const inClose = factsInClose(layout.header.names[close], textsOf(layout.header, close).slice(0, 2));
  return [...inClose, ...around.filter(([field]) => isAlone || SHARED.includes(field))];
}

function partOf(whole: Part, factColumns: FactColumns, rows: number[]): Part {
  // So that of two rows for one day, the newer is last either way.
  if (whole.days[rows[0]] > whole.days[rows[rows.length - 1]]) rows = rows.toReversed();
  // A fact may be written in the first row only.
  const facts = factColumns.flatMap(([field, { texts, codes }]): Facts =>
    [rows[rows.length - 1], rows[0]].map((row) => [field, texts[codes[row]]]),
  );
  const numbers = Object.fromEntries(
    (Object.entries(whole.numbers) as [string, Float64Array][]).map(([role, all]) => [role, pick(all, rows)]),
  );
  return {
    ...whole,
    days: pick(whole.days, rows),
    times: whole.times && pick(whole.times, rows),
    numbers,
    facts: [...facts, ...whole.facts],
  };
}

function timestampsAt(
  { layout, columns, name, length }: Table,
  options: ReadOptions,
  date?: number,
): Timestamps {
  if (date === undefined) return { days: new Float64Array(length).fill(dayInFileName(name)), repairs: [] };
  return timestampsOf(columns[date], columns[layout.sample.clock ?? -1], name, options.dayFirst);
}

/**
 * Find a column of symbols that no header names. Where dates repeat, a column under an unknown header that
 * tells those rows apart holds the symbols.
 */
function hiddenSymbols({ layout, columns }: Table, { days, times }: Timestamps): Columns {
  if (!layout.sample.keys.length) return new Map();
  const moments = days.map((day, row) => DAY * day + (times?.[row] ?? 0));
  const repeatsIn = (values: Float64Array) =>
    count(values.filter(isKnown).sort(), (value, at, all) => value === all[at - 1]);
  const [dated, repeats] = [count(days, isKnown), repeatsIn(moments)];
  const found = (repeats > rules.repeatedShare * dated ? layout.sample.keys : []).find((column) => {
    const { texts, codes } = columns[column].distinct();
    return (
      2 * texts.length <= dated &&
      10 * repeatsIn(moments.map((one, row) => one * texts.length + codes[row])) < repeats
    );
  });
  return new Map(found === undefined ? [] : [["symbol", found]]);
}

/**
 * Read a group of columns as numbers. This gives, by role, the values, and the cells that hold digits but no
 * number. Those with no digit are empty.
 */
function numbersOf(
  table: Table,
  group: Columns,
  marks: Mark[],
): { numbers: Numbers; unreadable: Unreadable } {
  const numbers: Numbers = {};
  const unreadable: Unreadable = new Map();
  const splits = new Map<number, number>();
  for (const [role, column] of group) {
    const values = (numbers[role as NumberRole] = new Float64Array(table.length));
    const faults: number[] = [];
    table.columns[column].forEach((text, row) => {
      values[row] = toNumber(text, marks[column], role === "volume" ? ANY_POWER : LARGEST_PRICE_POWER);
      if (!Number.isNaN(values[row]) || !/[0-9]/.test(text)) return;
      if (!(role === "split" ? /[:/]/ : EVENT).test(text)) return faults.push(row);
      const ratio = /([0-9]{1,4}) ?[:/] ?([1-9][0-9]{0,3})/.exec(text);
      if (ratio) splits.set(row, +ratio[1] / +ratio[2]);
    });
    unreadable.set(role, faults);
    // A large file's text and its numbers together would not fit in a phone's tab.
    const isSpent = !faults.length && [...group].findLast(([, at]) => at === column)?.[0] === role;
    if (isSpent) table.columns[column].free();
  }
  for (const [row, ratio] of splits)
    (numbers.split ??= new Float64Array(table.length).fill(NaN))[row] = ratio;
  return { numbers, unreadable };
}

/** Read the columns that hold no prices, such as indicators. They never cause a refusal or a note. */
function otherNumbers(table: Table, symbol: string, usualMark: Mark): Numbers {
  const numbers: Numbers = {};
  for (const [header, column] of table.layout.others.get(symbol) ?? []) {
    const [cells, values] = [table.columns[column], new Float64Array(table.length)];
    const mark = markOf(markVotes(cells).votes) ?? usualMark;
    cells.forEach((text, row) => void (values[row] = toNumber(text, mark, ANY_POWER)));
    if (values.some(Number.isFinite)) numbers[`${OTHER}${header}`] = values;
  }
  return numbers;
}

/** Report the few cells that cannot be read, and refuse a table that has many. */
function reportUnreadable(
  table: Table,
  group: Columns,
  days: Float64Array,
  numbers: Numbers,
  unreadable: Unreadable,
): Repair[] {
  const close = group.has("close") ? "close" : "adj_close";
  const dated = (row: number) => !Number.isNaN(days[row]);
  const priced = (row: number) => !Number.isNaN(numbers[close]?.[row]);
  const faults: [AnyRole, number[]][] = [
    ["date", rowsWhere(table.length, (row) => priced(row) && !dated(row))],
  ];
  for (const [role, rows] of unreadable) faults.push([role, rows.filter(dated)]);
  return faults.flatMap(([role, rows]) => {
    if (!rows.length) return [];
    const example = table.columns[group.get(role) ?? dateOf(table.layout, group) ?? 0]
      .at(rows[0])
      .trim()
      .slice(0, 40);
    const where = { example, row: table.layout.header.firstRow + rows[0] + 1 };
    const essential = role === "date" || role === close;
    const total = count(days, (_, row) => dated(row) || priced(row));
    const tooMany = rows.length > UNREADABLE_ROWS + UNREADABLE_SHARE * total;
    if (essential && (tooMany || !days.some((_, row) => dated(row) && priced(row)))) {
      throw refusal(role === "date" ? "badDates" : "badCloses", { name: table.name, ...where });
    }
    const values = { rows: countRows(rows.length), role, ...where };
    return { ...repairFor(essential ? "unreadable" : "unreadableValue", values), kind: "unreadable" };
  });
}

/** Say what the first rows' numbers told, and ask after all if the later ones belie it. */
function reportInferred(
  table: Table,
  inferred: Columns,
  { days, times }: Timestamps,
  numbers: Numbers,
): Repair[] {
  const { header } = table.layout;
  const bars = BAR.flatMap((role) => numbers[role] ?? []);
  const isOneHistory = !table.layout.labels.has("symbol") && !inferred.has("symbol");
  if (isOneHistory && BAR.some((role) => inferred.has(role)) && bars.length === BAR.length) {
    const rows = inOrder(days, times);
    const ordered = bars.map((values) =>
      values.map((_, at) => (values[rows[at]] > 0 ? values[rows[at]] : NaN)),
    );
    if (!couldBeBars(ordered)) throw askForColumns("noClose", table.name, header);
  }
  const listed = (["symbol", ...BAR, "volume"] as const).flatMap((role) => {
    const at = inferred.get(role);
    return at === undefined ? [] : `${role} is ${header.names[at].slice(0, 30) || `column ${at + 1}`}`;
  });
  return listed.length ? [repairFor("inferred", { columns: listed.join(", ") })] : [];
}

/** Drop the minus sign with which CRSP marks a close that is the midpoint of bid and ask. */
function dropMidpointSigns(
  { layout }: Table,
  group: Columns,
  days: Float64Array,
  numbers: Numbers,
): Repair[] {
  const [closes, header] = [numbers.close, layout.header.names[group.get("close") ?? -1]];
  if (!closes || !vocabulary.signedCloses.includes(keyOf(header))) return [];
  const signed = days.filter((day, row) => closes[row] < 0 && isKnown(day)).sort();
  numbers.close = closes.map(Math.abs);
  return signed.length
    ? [repairFor("midpoints", { rows: countRows(signed.length) }, isoDate(signed[0]))]
    : [];
}
