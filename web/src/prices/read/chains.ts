/**
 * Read option chains from files and pasted text. The twin of prices/read/chains.py.
 *
 * A table has a row for each contract, or calls and puts on either side of the strike. Headings between its
 * rows, and contracts' names, may give what it has no column for.
 */
import spec from "@spec/chains.json";
import { type Chain, chainMessage } from "../chain";
import { ReadError, type ReadOptions } from "../options";
import { chainsOf } from "./chainContracts";
import { entriesIn, type Entry, isChain } from "./chainEntries";
import { HEAD_ROWS, type Rows } from "./header";
import { sheetsIn } from "./sheets";
import type { Sheet } from "./table";

/** Whether a file is an option chain. Only its first rows are looked at. */
export async function holdsChain(file: File): Promise<boolean> {
  try {
    for await (const sheet of sheetsIn(file, file.name))
      if (isChain(await rowsOf(sheet, HEAD_ROWS))) return true;
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
  }
  return false;
}

/** Read a chain for each security and day that a file holds. */
export async function readChains(file: File, options: ReadOptions = {}): Promise<Chain[]> {
  const sheets: Entry[][] = [];
  let hasDecimalPoints = false;
  for await (const sheet of sheetsIn(file, file.name)) {
    if (sheet.isFallback && sheets.length) continue;
    const rows = await rowsOf(sheet, spec.mostRows + 1);
    if (rows.length > spec.mostRows) throw new ReadError(chainMessage("longChain", { name: file.name }));
    const { entries, titles } = entriesIn(rows, sheet.title);
    for (const entry of entries) {
      entry.symbol ||= titles.symbol ?? sheet.symbol;
      entry.spot ||= titles.spot;
      entry.day ||= titles.day;
    }
    if (entries.length) sheets.push(entries);
    hasDecimalPoints ||= Boolean(sheet.hasDecimalPoints);
  }
  return chainsOf(sheets, file.name, options, hasDecimalPoints);
}

async function rowsOf({ blocks }: Sheet, most: number): Promise<Rows> {
  let rows: Rows = [];
  for await (const block of blocks) if ((rows = rows.concat(block)).length >= most) break;
  return rows.slice(0, most);
}
