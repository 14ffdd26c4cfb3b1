/** A laid-out table's columns, as dated numbers for each symbol. */
import vocabulary from "@spec/vocabulary.json";
import { pick, rowsWhere, type NumberRole } from "../clean/bars";
import { countRows, refusal, say } from "../messages";
import type { Repair } from "../prices";
import type { Numbers, Part, Parts } from "./book";
import { dayInFileName, toDays } from "./dates";
import { cell } from "./header";
import { askForColumns, BAR, type Columns, type Layout } from "./layout";
import { LARGEST_PRICE_POWER, markOf, markVotes, toNumber, type Mark } from "./numbers";
import type { ReadOptions } from "../options";
import { rowsBySymbol } from "./symbols";
import { keyOf, type AnyRole } from "./words";

/** Past this, and a few rows for totals and typos, the fault is in how the file is read. */
const UNREADABLE_SHARE = 0.05;
const UNREADABLE_ROWS = 2;
const EVENT = new RegExp(vocabulary.eventRows, "i");

export interface Table {
  /** What messages call it. */
  name: string;
  /** For rows that name none. */
  symbol: string;
  layout: Layout;
  /** By position; only those that the layout uses. */
  columns: string[][];
  length: number;
}

type Unreadable = Map<AnyRole, number[]>;

export function partsOf(table: Table, options: ReadOptions): Parts {
  const [days, marks] = [daysOf(table, options), decimalMarks(table, options)];
  const label = (role: AnyRole): string[] | undefined => table.columns[table.layout.labels.get(role) ?? -1];
  return [...table.layout.groups].flatMap(([symbol, group]) => {
    const { numbers, unreadable } = numbersOf(table, group, marks);
    const repairs = accountForUnreadable(table, group, days, numbers, unreadable);
    if (table.layout.guessed && !isInBarOrder(days, numbers)) {
      throw askForColumns("noClose", table.name, table.layout.header);
    }
    const badCloses = new Set(unreadable.get("close"));
    const kept = rowsWhere(table.length, (row) => !Number.isNaN(days[row]) && !badCloses.has(row));

    function part(rows: number[]): Part {
      // So that of two rows for one day, the newer is last either way.
      if (days[rows[0]] > days[rows[rows.length - 1]]) rows = rows.toReversed();
      const latest = (role: AnyRole) => label(role)?.[rows[rows.length - 1]].trim() ?? "";
      const picked = Object.entries(numbers).map(([role, values]) => [role, pick(values, rows)]);
      const about = { source: table.name, name: latest("name"), currency: latest("currency"), repairs };
      return { days: pick(days, rows), numbers: Object.fromEntries(picked) as Numbers, ...about };
    }
    const bySymbol = rowsBySymbol(label("symbol"), label("series"), kept, symbol || table.symbol);
    return bySymbol.map(([found, rows]): Parts[number] => [found, () => part(rows)]);
  });
}

function daysOf({ layout, columns, name, length }: Table, options: ReadOptions): number[] {
  if (layout.date === undefined) return new Array<number>(length).fill(dayInFileName(name));
  const positions = new Map<string, number>();
  const codes = columns[layout.date].map(
    (text) => positions.get(text) ?? positions.set(text, positions.size).size - 1,
  );
  const days = toDays([...positions.keys()], name, options.dayFirst);
  return codes.map((code) => days[code]);
}

/** A column's own cells decide; else the other columns'; else any cell among the first rows. */
function decimalMarks({ layout, columns, name }: Table, options: ReadOptions): Mark[] {
  const ballots = [...layout.groups.values()].flatMap((group) =>
    [...group].map(([role, column]) => ({ role, column, ...markVotes(columns[column]) })),
  );
  let usual = options.decimal ?? markOf(ballots.reduce((sum, { votes }) => sum + votes, 0));
  const doubt = ballots.find(({ role, example }) => example && role !== "volume")?.example;
  if (!usual && doubt) {
    usual = markOf(markVotes(layout.header.samples.flat()).votes);
    const dateName = keyOf(cell(layout.header.names, layout.date ?? -1));
    if (!usual && (doubt.includes(",") || vocabulary.decimalCommaDateHeaders.includes(dateName))) {
      throw refusal("decimalMark", { name, example: doubt }, { kind: "decimal", example: doubt });
    }
  }
  // With nothing else to go by, the mark in a volume of 1.234 groups thousands.
  usual ??= !doubt && ballots.some(({ example }) => example.includes(".")) ? "," : ".";
  const marks: Mark[] = [];
  for (const { column, votes } of ballots) marks[column] = markOf(votes) ?? usual;
  return marks;
}

/** By role: the values, and the cells that hold digits but no number. Those with no digit are empty. */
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
      values[row] = toNumber(text, marks[column], role === "volume" ? 99 : LARGEST_PRICE_POWER);
      if (!Number.isNaN(values[row]) || !/[0-9]/.test(text)) return;
      if (!(role === "split" ? /[:/]/ : EVENT).test(text)) return faults.push(row);
      const ratio = /([0-9]{1,4}) ?[:/] ?([1-9][0-9]{0,3})/.exec(text);
      if (ratio) splits.set(row, +ratio[1] / +ratio[2]);
    });
    unreadable.set(role, faults);
  }
  for (const [row, ratio] of splits)
    (numbers.split ??= new Float64Array(table.length).fill(NaN))[row] = ratio;
  return { numbers, unreadable };
}

/** Report the few cells that cannot be read, and refuse a table that has many. */
function accountForUnreadable(
  table: Table,
  group: Columns,
  days: number[],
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
    const example = table.columns[group.get(role) ?? table.layout.date ?? 0][rows[0]].trim().slice(0, 40);
    const where = { example, row: table.layout.header.firstRow + rows[0] + 1 };
    const essential = role === "date" || role === close;
    const total = rowsWhere(table.length, (row) => dated(row) || priced(row)).length;
    const tooMany = rows.length > UNREADABLE_ROWS + UNREADABLE_SHARE * total;
    if (essential && (tooMany || !days.some((_, row) => dated(row) && priced(row)))) {
      throw refusal(role === "date" ? "badDates" : "badCloses", { name: table.name, ...where });
    }
    const message = say(essential ? "unreadable" : "unreadableValue", {
      rows: countRows(rows.length),
      role,
      ...where,
    });
    return [{ kind: "unreadable", date: "", message, doubtful: false }];
  });
}

/** The high and low hold the open and close, and each open lies nearer the last close than the reverse. */
function isInBarOrder(days: number[], numbers: Numbers): boolean {
  const bars = BAR.map((role) => numbers[role] ?? []);
  const whole = rowsWhere(days.length, (row) => ![days, ...bars].some((column) => Number.isNaN(column[row])));
  whole.sort((one, other) => days[one] - days[other]);
  const [open, high, low, close] = bars.map((column) => pick(column, whole));
  let [held, nearer] = [0, 0];
  for (let row = 0; row < whole.length; row++) {
    held += Number(
      high[row] >= Math.max(open[row], close[row]) && low[row] <= Math.min(open[row], close[row]),
    );
    if (row) nearer += Math.sign(Math.abs(close[row] - open[row - 1]) - Math.abs(open[row] - close[row - 1]));
  }
  return held >= 0.9 * whole.length && nearer >= -0.3 * Math.max(0, whole.length - 1);
}
