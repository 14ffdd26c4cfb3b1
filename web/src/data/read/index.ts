/** Files and pasted text in, `Prices` out. Nothing here touches the DOM, so it runs in a worker. */
import Papa from "papaparse";
import { calendarOf, dayNumber } from "../calendars";
import type { ExtraSeries, Prices } from "../prices";
import { ReadError, type ReadOptions } from "./options";

export { ReadError, ROLES, type Question, type ReadOptions, type Role } from "./options";

/** The symbols found. Each is cleaned when it is asked for, so a bad one throws only then. */
export interface PriceBook {
  symbols: string[];
  prices(symbol: string): Prices;
}

export async function readFiles(files: File[], options: ReadOptions = {}): Promise<PriceBook> {
  return readText(await files[0].text(), files[0].name, options);
}

export function readText(text: string, name: string, options: ReadOptions = {}): PriceBook {
  const transformHeader = (header: string) => header.toLowerCase().replace(" ", "_");
  const rows = Papa.parse<Record<string, string>>(text, { header: true, transformHeader }).data.filter(
    (row) => row.date && Number(row.close) > 0,
  );
  if (!rows.length) throw new ReadError(`${name} needs a date column and a close column.`);
  const column = (role: string) => Float64Array.from(rows, (row) => parseFloat(row[role]));
  const symbol = options.symbol ?? name.replace(/\.\w+$/, "");
  const days = Int32Array.from(rows, (row) => dayNumber(row.date));
  const [open, high, low, close, volume] = ["open", "high", "low", "close", "volume"].map(column);
  const adjClose = rows[0].adj_close ? column("adj_close") : close;
  const about = { symbol, name: "", currency: "", calendar: calendarOf(symbol, days), source: name };
  return { symbols: [symbol], prices: () => ({ ...about, repairs: [], days, open, high, low, close, adjClose, volume }) };
}

export async function readSeries(file: File, options: ReadOptions = {}): Promise<ExtraSeries[]> {
  const book = await readFiles([file], options);
  return book.symbols
    .map(book.prices)
    .map(({ symbol, calendar, days, adjClose, volume }) => ({ name: symbol, calendar, days, value: adjClose, volume }));
}
