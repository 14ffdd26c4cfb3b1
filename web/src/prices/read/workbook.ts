/** The sheets of an Excel or OpenDocument workbook. Loaded only when someone opens one. */
import { read, type CellObject } from "@e965/xlsx";
import { refusal } from "../messages";
import type { Rows } from "./header";
import type { Sheet } from "./table";

const PLAIN_VALUES = { dense: true, raw: true, cellDates: true, UTC: true, cellText: false, cellHTML: false };

function tablesIn(content: Uint8Array | string, name: string): [title: string, rows: Rows][] {
  try {
    const book = read(content, { ...PLAIN_VALUES, type: typeof content === "string" ? "string" : "array" });
    return book.SheetNames.map((title) => {
      const rows: (CellObject | undefined)[][] = book.Sheets[title]["!data"] ?? [];
      const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
      const texts = (row?: (CellObject | undefined)[]) =>
        row ? Array.from({ length: width }, (_, at) => textOf(row[at])) : [];
      return [title, Array.from(rows, texts)];
    });
  } catch (error) {
    throw refusal(/password|encrypt/i.test(String(error)) ? "locked" : "damaged", { name });
  }
}

export const sheetsOfWorkbook = (content: Uint8Array | string, name: string): Sheet[] =>
  tablesIn(content, name).map(([title, rows]) => ({ name, title, blocks: [rows], hasDecimalPoints: true }));

function textOf(cell?: CellObject): string {
  const value = cell?.t === "e" ? "" : (cell?.v ?? "");
  if (!(value instanceof Date)) return String(value);
  // A spreadsheet's time has no zone, and may fall a millisecond short of the second that it shows.
  const text = new Date(value.getTime() + 500).toJSON()?.slice(0, 19) ?? "";
  return text.startsWith("1899-12") ? text.slice(11) : text; // a time alone
}
