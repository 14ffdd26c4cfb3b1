/**
 * Read files and pasted text into `Prices`. The twin of backend/tickercast/prices/read.
 *
 * Every kind of file becomes sheets of text cells. Rules and the shared vocabulary then find the header, say
 * which column holds what, and read the dates and numbers. Nothing here touches the DOM, so it runs in a
 * worker.
 */
import { groupBy } from "../../support/lists";
import { refusal, repairFor, someOf } from "../messages";
import { ReadError, type ReadOptions } from "../options";
import type { ExtraSeries } from "../prices";
import { panelOf, type Parts, type PricePanel } from "./panel";
import { partsOf } from "./columns";
import type { Rows } from "./header";
import type { ReadRequest } from "./layout";
import { sheetsIn } from "./sheets";
import { layOut, tableOf, type Table } from "./table";

export { ReadError, type Question, type ReadOptions, type Role } from "../options";
export type { PricePanel } from "./panel";
export { isNumber, markOf, markVotes, toNumber } from "./numbers";
export { symbolOfFile } from "./tickers";
export { keyOf } from "./vocabulary";

/**
 * Read several files into one panel. A symbol's rows in all the files are one history, as an exchange's
 * one-day files need.
 */
export async function readFiles(files: File[], options: ReadOptions = {}): Promise<PricePanel> {
  const parts: Parts[] = [];
  for (const file of files) parts.push(await partsOfFile(file, { options }));
  const name = files.length === 1 ? files[0].name : "This set of files";
  return panelOf(parts.flat(), name, options, Math.max(...files.map((file) => file.lastModified)) / 1000);
}

/** Each symbol's closes or, in a table with no close, each column of numbers. */
export async function readSeries(file: File, options: ReadOptions = {}): Promise<ExtraSeries[]> {
  const parts = await partsOfFile(file, { options, anyNumbers: true });
  const panel = panelOf(parts, file.name, options, file.lastModified / 1000);
  return panel.symbols.map(panel.series);
}

/** All the cells of a small file. Only a workbook's sheets and JSON's tables have titles. */
export async function sheetsOf(file: File): Promise<{ title: string; rows: Rows }[]> {
  const sheets = [];
  for await (const { title = "", blocks, isFallback } of sheetsIn(file, file.name)) {
    if (isFallback) continue;
    const gathered: Rows[] = [];
    for await (const block of blocks) gathered.push(block);
    sheets.push({ title, rows: gathered.flat() });
  }
  return sheets;
}

/** Read each sheet that holds prices. Those that would share a symbol go by their titles. */
async function partsOfFile(file: File, request: ReadRequest): Promise<Parts> {
  const tables: Table[] = [];
  const errors = new Map<string, ReadError>();
  for await (const sheet of sheetsIn(file, file.name)) {
    if (sheet.isFallback && tables.at(-1)?.name === sheet.name) continue;
    const laidOut = await layOut(sheet, request).catch((error: unknown) => {
      if (!(error instanceof ReadError)) throw error;
      if (!errors.has(sheet.name)) errors.set(sheet.name, error);
    });
    if (laidOut) tables.push(await tableOf(sheet, ...laidOut));
  }
  if (!tables.length) throw errors.values().next().value ?? refusal("noTable", { name: file.name });
  for (const sharing of groupBy(tables, ({ name, symbol }) => `${name}/${symbol}`).values()) {
    for (const table of sharing.length > 1 ? sharing : []) table.symbol = table.title || table.symbol;
  }
  const unread = [...errors.keys()].filter((name) => !tables.some((table) => table.name === name));
  const files = someOf(unread.slice(0, 3), unread.length);
  const notes = unread.length ? [repairFor("passedOver", { files })] : [];
  return tables.flatMap((table) => partsOf(table, request.options, notes));
}
