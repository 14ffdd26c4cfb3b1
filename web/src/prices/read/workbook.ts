/** An xlsx workbook's sheets, as rows of text cells. Loaded only when someone opens one. */
import { unzipSync, zipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { refusal } from "../messages";

const MOST_UNPACKED_BYTES = 500 * 1024 ** 2;

/** Undefined if the archive is no readable workbook. */
export async function sheetsOfWorkbook(bytes: Uint8Array, name: string) {
  let unpacked = 0;
  try {
    const parts = unzipSync(bytes, {
      filter: (part) =>
        /\.(xml|rels)$/.test(part.name) && (unpacked += part.originalSize) <= MOST_UNPACKED_BYTES,
    });
    if (unpacked <= MOST_UNPACKED_BYTES) {
      // The library inflates large parts in blob: workers, which the site's content policy forbids.
      const sheets = await readWorkbook(new Blob([new Uint8Array(zipSync(parts, { level: 0 }))]));
      return sheets.map(({ sheet, data }) => ({ title: sheet, rows: data.map((row) => row.map(textOf)) }));
    }
  } catch {
    return undefined;
  }
  throw refusal("tooLarge", { name, limit: "500 MB, unpacked" });
}

function textOf(value: unknown): string {
  if (!(value instanceof Date)) return String(value ?? "");
  // A spreadsheet's time has no zone, and may fall a millisecond short of the second that it shows.
  return new Date(value.getTime() + 500).toJSON()?.slice(0, 19) ?? "";
}
