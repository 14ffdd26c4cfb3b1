/**
 * Files and pasted text in, `Prices` out. The twin of backend/tickercast/prices/read.
 *
 * Every kind of file becomes rows of cells. Rules and the shared vocabulary then find the header, say which
 * column holds what, and read the dates and numbers. Nothing here touches the DOM, so it runs in a worker.
 */
import { refusal } from "../messages";
import type { ExtraSeries } from "../prices";
import { bookOf, type Parts, type PriceBook } from "./book";
import { partsOf, type Table } from "./columns";
import { sheetsOf, type Sheet } from "./files";
import { ReadError, type ReadOptions } from "../options";
import { tableOfRows } from "./rows";

export type { PriceBook } from "./book";
export { sheetsOf } from "./files";
export { isNumber, markOf, markVotes, toNumber } from "./numbers";
export { ReadError, type Question, type ReadOptions, type Role } from "../options";
export { keyOf } from "./words";

/** A symbol's rows in all the files are one history, as an exchange's one-day files need. */
export async function readFiles(files: File[], options: ReadOptions = {}): Promise<PriceBook> {
  const parts: Parts[] = [];
  for (const file of files) parts.push(partsOfSheets(await sheetsOf(file), file.name, options));
  const name = files.length === 1 ? files[0].name : "This set of files";
  return bookOf(parts.flat(), name, options, Math.max(...files.map((file) => file.lastModified)) / 1000);
}

/** Each symbol's closes or, in a table with no close, each column of numbers. */
export async function readSeries(file: File, options: ReadOptions = {}): Promise<ExtraSeries[]> {
  const parts = partsOfSheets(await sheetsOf(file), file.name, options, true);
  const book = bookOf(parts, file.name, options, file.lastModified / 1000);
  return book.symbols.map(book.series);
}

/** PETR4.SA.csv and PETR4.SA (1).csv, as a browser saves a second copy, are both PETR4.SA. */
export const symbolOf = (name: string): string =>
  name.replace(/( \([0-9]+\))?\.(csv|tsv|tab|txt|prn|dat|xlsx|xlsm|parquet|pq)$/i, "") || name;

/** Sheets with no table of prices are passed over. Where several have one, each is named by its tab. */
function partsOfSheets(sheets: Sheet[], name: string, options: ReadOptions, anyNumbers = false): Parts {
  const tables: Table[] = [];
  const errors: ReadError[] = [];
  for (const { title, rows } of sheets) {
    try {
      tables.push(tableOfRows(rows, name, title || symbolOf(name), options, anyNumbers));
    } catch (error) {
      if (!(error instanceof ReadError)) throw error;
      errors.push(error);
    }
  }
  if (!tables.length) throw errors[0] ?? refusal("empty", { name });
  if (tables.length === 1) tables[0].symbol = symbolOf(name);
  return tables.flatMap((table) => partsOf(table, options));
}
