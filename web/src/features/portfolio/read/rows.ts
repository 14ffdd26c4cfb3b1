import Papa from "papaparse";
import { ReadError, sheetsOf } from "../../../prices/read";
import { isBackup } from "../../../support/backupFile";
import { layoutOf } from "./columns";
import { typedRows } from "./typed";

const MOST_BYTES = 2_000_000;
const SEPARATORS = ["\t", ";", ",", "|"];

export type Rows = string[][];

/** Japanese brokers write letters and digits at full width, which normalising undoes. */
const tidy = (rows: Rows): Rows =>
  Array.from(rows, (row) => row.map((text) => text.normalize("NFKC").trim())).filter((row) =>
    row.some(Boolean),
  );

const hasHeader = (rows: Rows): boolean => rows.some((row) => layoutOf(row, []));

/** The reader of prices splits where it finds the most numbers and dates, and the names of options are full of both. */
const splitAtHeader = (text: string): Rows | undefined =>
  SEPARATORS.map((delimiter) => tidy(Papa.parse<string[]>(text, { delimiter }).data)).find(hasHeader);

/** Each sheet's rows that have anything in them. */
export async function rowsOf(file: File): Promise<{ sheets: Rows[]; isWorkbook: boolean }> {
  if (await isBackup(file))
    throw new ReadError(`${file.name} is a backup, not a list of holdings. Restore it under Your data.`);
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
