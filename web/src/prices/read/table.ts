/** Gather a sheet's cells into the columns that matter. */
import { maxRows } from "@spec/cleaning.json";
import { dateParts } from "@spec/vocabulary.json";
import { count } from "../../support/lists";
import { refusal } from "../messages";
import type { Repair } from "../prices";
import { Cells } from "./cells";
import type { Facts } from "./facts";
import { DATE_COLUMNS, HEAD_ROWS, isFilled, samplesOf, type Rows } from "./header";
import { BAR, couldBeBars } from "./inference";
import { findLayout, usedBy, type Layout, type ReadRequest } from "./layout";
import { isNumber } from "./numbers";
import { logsIn } from "./sample";
import { symbolOfFile } from "./tickers";
import { keyOf, termOf } from "./vocabulary";

/** A text file, one of a workbook's sheets, or one table in JSON or on a web page. */
export interface Sheet {
  /** Of its file. */
  name: string;
  /** Some rows at a time, so that a large file is never in memory whole. */
  blocks: AsyncIterable<Rows> | Iterable<Rows>;
  /** What tells it from the file's other sheets. */
  title?: string;
  /** If the file names one outside the table. */
  symbol?: string;
  /** Its kind of file never writes 5.124 for five thousand. */
  hasDecimalPoints?: boolean;
  /** What the file says of the security outside the table. */
  facts?: Facts;
  notes?: Repair[];
  /** It is read only if no earlier sheet of its file held prices. */
  isFallback?: boolean;
}

export interface Table extends Omit<Sheet, "blocks"> {
  /** For rows that name none. */
  symbol: string;
  layout: Layout;
  /** By position; only those that the layout uses. */
  columns: Cells[];
  length: number;
}

export async function* chain<T>(...sources: (AsyncIterable<T> | Iterable<T>)[]): AsyncGenerator<T> {
  for (const source of sources) yield* source;
}

export async function* mapped<T, U>(items: AsyncIterable<T>, change: (item: T) => U): AsyncGenerator<U> {
  for await (const item of items) yield change(item);
}

/** The layout that the sheet's first rows show, and all its rows. */
export async function layOut(sheet: Sheet, request: ReadRequest): Promise<[Layout, AsyncIterable<Rows>]> {
  const blocks = chain(sheet.blocks);
  let seen: Rows = [];
  for (let next; seen.length < HEAD_ROWS && !(next = await blocks.next()).done;)
    seen = seen.concat(next.value);
  const head = seen.slice(0, HEAD_ROWS);
  if (!head.some(isFilled)) throw refusal("empty", { name: sheet.name });
  const parts = head.map(datePartsIn).find((found) => found.length);
  const dated = (rows: Rows) => (parts ? rows.map((row) => withWholeDate(row, parts)) : rows);
  return [findLayout(dated(head), sheet.name, request), mapped(chain([seen], blocks), dated)];
}

/** The columns of the year, the month and the day, if this is a header with no other dates. */
function datePartsIn(names: string[]): number[] {
  const keys = names.slice(0, DATE_COLUMNS).map(keyOf);
  const parts = dateParts.find((words) => words.every((word) => keys.includes(word)));
  const isDated =
    parts && names.some((name) => !parts.includes(keyOf(name)) && termOf(name)?.role === "date");
  return !parts || isDated ? [] : parts.map((word) => keys.indexOf(word));
}

/** Join a row's year, month and day. They go in the first one's column, and the other two are emptied. */
function withWholeDate(row: string[], parts: number[]): string[] {
  if (row.length <= Math.max(...parts)) return row;
  const whole = parts.map((at) => row[at]).join(" ");
  return row.map((text, at) => (at === parts[0] ? whole : parts.includes(at) ? "" : text));
}

/** Count the columns. Rows may run past the header, if no comma split them and the bars are sound. */
function widthOf({ hasDecimalPoints }: Sheet, { header, sample, groups }: Layout): number {
  const [named, [group]] = [header.names.length, groups.values()];
  const filled = Math.min(...samplesOf(header).map((row) => row.length));
  if (filled <= named || hasDecimalPoints) return named;
  const logs = logsIn(
    header,
    sample,
    BAR.flatMap((role) => group.get(role) ?? []),
  );
  return logs.size === BAR.length && couldBeBars([...logs.values()]) ? filled : named;
}

export async function tableOf(sheet: Sheet, layout: Layout, blocks: AsyncIterable<Rows>): Promise<Table> {
  const { name, title, hasDecimalPoints, facts, notes } = sheet;
  const symbol = sheet.symbol || symbolOfFile(name);
  const [{ firstRow, date }, width] = [layout.header, widthOf(sheet, layout)];
  const isOneRowADay = !(
    layout.labels.has("symbol") ||
    layout.sample.keys.length ||
    layout.sample.hasManyADay
  );
  const columns: Cells[] = [];
  for (const column of usedBy(layout)) columns[column] = new Cells();
  let [done, filled] = [0, 0];
  for await (const whole of blocks) {
    const rows = whole.slice(Math.max(0, firstRow - done));
    done += whole.length;
    // An unquoted 1,234.5 pushes every later cell one column on.
    const spilled = rows.findIndex((row) => row[width] && isNumber(row[width]));
    if (spilled >= 0) throw refusal("extraCells", { name, row: done - rows.length + spilled + 1 });
    columns.forEach((cells, column) => cells.add(rows.map((row) => row[column] ?? "")));
    filled += count(rows, (row) => row[date ?? 0]);
    if (isOneRowADay && filled > 2 * maxRows) throw refusal("tooLong", { symbol });
  }
  return { name, title, symbol, layout, columns, length: done - firstRow, hasDecimalPoints, facts, notes };
}
