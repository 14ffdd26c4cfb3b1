/** A sheet's cells, gathered into the columns that matter. */
import { maxRows } from "@spec/cleaning.json";
import { refusal } from "../messages";
import { Cells } from "./cells";
import { HEAD_ROWS, isFilled, type Rows } from "./header";
import { findLayout, usedBy, type Layout, type Request } from "./layout";
import { count } from "./lists";
import { isNumber } from "./numbers";
import { symbolOf } from "./symbols";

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
}

export interface Table {
  /** What messages call it. */
  name: string;
  /** For rows that name none. */
  symbol: string;
  layout: Layout;
  /** By position; only those that the layout uses. */
  columns: Cells[];
  length: number;
  hasDecimalPoints?: boolean;
}

export async function* chain<T>(...sources: (AsyncIterable<T> | Iterable<T>)[]): AsyncGenerator<T> {
  for (const source of sources) yield* source;
}

/** The layout that the sheet's first rows show, and all its rows. */
export async function layOut(sheet: Sheet, request: Request): Promise<[Layout, AsyncIterable<Rows>]> {
  const blocks = chain(sheet.blocks);
  let seen: Rows = [];
  for (let next; seen.length < HEAD_ROWS && !(next = await blocks.next()).done;)
    seen = seen.concat(next.value);
  const head = seen.slice(0, HEAD_ROWS);
  if (!head.some(isFilled)) throw refusal("empty", { name: sheet.name });
  return [findLayout(head, sheet.name, request), chain([seen], blocks)];
}

export async function tableOf(sheet: Sheet, layout: Layout, blocks: AsyncIterable<Rows>): Promise<Table> {
  const { name, hasDecimalPoints } = sheet;
  const symbol = sheet.symbol || symbolOf(name);
  const { names, firstRow, date } = layout.header;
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
    const spilled = rows.findIndex((row) => row[names.length] && isNumber(row[names.length]));
    if (spilled >= 0) throw refusal("extraCells", { name, row: done - rows.length + spilled + 1 });
    columns.forEach((cells, column) => cells.add(rows.map((row) => row[column] ?? "")));
    filled += count(rows, (row) => row[date ?? 0]);
    if (isOneRowADay && filled > 2 * maxRows) throw refusal("tooLong", { symbol });
  }
  return { name, symbol, layout, columns, length: done - firstRow, hasDecimalPoints };
}
