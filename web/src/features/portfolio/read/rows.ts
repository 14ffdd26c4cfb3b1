import Papa from "papaparse";
import { ReadError, sheetsOf } from "../../../prices/read";
import { layoutOf } from "./columns";
import { typedRows } from "./typed";

const MOST_BYTES = 2_000_000;
const SEPARATORS = ["\t", ";", ",", "|"];

export type Rows = string[][];

const tidy = (rows: Rows): Rows =>
  Array.from(rows, (row) => row.map((text) => text.trim())).filter((row) => row.some(Boolean));

const hasHeader = (rows: Rows): boolean => rows.some((row) => layoutOf(row, []));

/** The reader of prices splits where it finds the most numbers and dates, and the names of options are full of both. */
const splitAtHeader = (text: string): Rows | undefined =>
  SEPARATORS.map((delimiter) => tidy(Papa.parse<string[]>(text, { delimiter }).data)).find(hasHeader);

/** Each sheet's rows that have anything in them. */
export async function rowsOf(file: File): Promise<{ sheets: Rows[]; isWorkbook: boolean }> {
  if (file.size > MOST_BYTES) throw new ReadError(`${file.name} is over 2 MB. Export only your holdings.`);
  const text = await file.text();
  const typed = typedRows(text);
  if (typed) return { sheets: [typed], isWorkbook: false };
  const found = await sheetsOf(file).catch((error: Error) => {
    throw new ReadError(error.message.replace(/(the|of|no) prices/, "$1 holdings"));
  });
  const sheets = found.map(({ rows }) => tidy(rows));
  const isWorkbook = found.some(({ title }) => title);
  const resplit = !isWorkbook && !sheets.some(hasHeader) && splitAtHeader(text);
  return { sheets: resplit ? [resplit] : sheets, isWorkbook };
}
