/** Read the sheets of an Excel or OpenDocument workbook. Loaded only when someone opens one. */
import { read, utils, type CellObject, type WorkBook } from "@e965/xlsx";
import { strayCell } from "@spec/inference.json";
import { count } from "../../support/lists";
import { refusal } from "../messages";
import type { Rows } from "./header";
import type { Sheet } from "./table";

const PLAIN_VALUES = { dense: true, raw: true, cellDates: true, UTC: true, cellText: false, cellHTML: false };

export function sheetsOfWorkbook(content: Uint8Array | string, name: string): Sheet[] {
  const { SheetNames, Sheets } = open(content, name);
  return SheetNames.map((title) => {
    return { name, title, blocks: [rowsOf(Sheets[title]["!data"] ?? [], name)], hasDecimalPoints: true };
  });
}

function open(content: Uint8Array | string, name: string): WorkBook {
  try {
    return read(content, { ...PLAIN_VALUES, type: typeof content === "string" ? "string" : "array" });
  } catch (error) {
    throw refusal(/password|encrypt/i.test(String(error)) ? "locked" : "damaged", { name });
  }
}

/** Fill in a sparse sheet's cells, or refuse one that is vast and nearly empty. */
function rowsOf(rows: (CellObject | undefined)[][], name: string): Rows {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const filled = rows.reduce((sum, row) => sum + count(row), 0);
  if (width * rows.length > Math.max(strayCell.leastArea, filled / strayCell.filledShare)) {
    throw refusal("strayCell", { name, cell: utils.encode_cell({ r: rows.length - 1, c: width - 1 }) });
  }
  return Array.from(rows, (row) => (row ? Array.from({ length: width }, (_, at) => textOf(row[at])) : []));
}

function textOf(cell?: CellObject): string {
  const value = cell?.t === "e" ? "" : (cell?.v ?? "");
  if (!(value instanceof Date)) return String(value);
  // A spreadsheet's time has no zone, and may fall a millisecond short of the second that it shows.
  const text = new Date(value.getTime() + 500).toJSON()?.slice(0, 19) ?? "";
  return text.startsWith("1899-12") ? text.slice(11) : text; // a time alone
}
