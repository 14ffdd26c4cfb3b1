/** Any file's rows of text cells: one sheet for a text file, and each of a workbook's. */
import { otherKinds } from "@spec/vocabulary.json";
import { refusal } from "../messages";
import { decode, rowsOfText } from "./text";

const MOST_BYTES = 100 * 1024 ** 2;

export interface Sheet {
  title: string;
  rows: Iterable<string[]>;
}

export async function sheetsOf(file: File): Promise<Sheet[]> {
  const { name } = file;
  if (file.size > MOST_BYTES) throw refusal("tooLarge", { name, limit: "100 MB" });
  const bytes = new Uint8Array(await file.arrayBuffer());
  const start = String.fromCharCode(...bytes.subarray(0, 200));
  if (start.startsWith("PK\x03\x04")) {
    const { sheetsOfWorkbook } = await import("./workbook");
    const sheets = await sheetsOfWorkbook(bytes, name);
    if (sheets) return sheets;
    if (/\.xls[xm]$/i.test(name)) throw refusal("damaged", { name });
  }
  for (const [signature, kind] of otherKinds) {
    if (new RegExp(signature).test(start)) throw refusal("wrongKind", { name, kind });
  }
  return [{ title: "", rows: rowsOfText(decode(bytes), name) }];
}
