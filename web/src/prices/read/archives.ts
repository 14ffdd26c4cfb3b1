/** The files in a gzip or zip archive. One that unpacks past the limit is refused before any is read. */
import { workbookParts } from "@spec/vocabulary.json";
import { unzipSync, type UnzipFileInfo } from "fflate";
import { refusal } from "../messages";
import { LIMIT, MOST_BYTES } from "./limits";

/** A workbook's XML takes several times the room of the same rows as text. */
const WORKBOOK_MB = 500;

/** The size that a gzip file states is only modulo 4 GB, so it is measured as it is unpacked. */
export async function gunzipped(file: Blob, name: string): Promise<Blob> {
  let unpacked = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform: (bytes, stream) =>
      (unpacked += bytes.length) > MOST_BYTES ? stream.error() : stream.enqueue(bytes),
  });
  try {
    return await new Response(
      file.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(meter),
    ).blob();
  } catch {
    throw unpacked > MOST_BYTES
      ? refusal("unpacksTooLarge", { name, limit: LIMIT })
      : refusal("damaged", { name });
  }
}

/**
 * The files in a zip. Undefined for a workbook. Folders and hidden files, such as macOS adds, are left out.
 */
export function membersOf(bytes: Uint8Array, name: string): File[] | undefined {
  function unzipped(filter: (member: UnzipFileInfo) => boolean) {
    try {
      return unzipSync(bytes, { filter });
    } catch {
      throw refusal("damaged", { name });
    }
  }
  const listed: UnzipFileInfo[] = [];
  unzipped((member) => !listed.push(member));
  const isWorkbook = listed.some((member) => workbookParts.includes(member.name));
  if (
    listed.reduce((sum, member) => sum + member.originalSize, 0) >
    (isWorkbook ? WORKBOOK_MB * 1024 ** 2 : MOST_BYTES)
  ) {
    throw refusal("unpacksTooLarge", { name, limit: isWorkbook ? `${WORKBOOK_MB} MB` : LIMIT });
  }
  if (bytes[6] & 1) throw refusal("locked", { name }); // the first member's flags
  if (isWorkbook) return undefined;
  const members = Object.entries(unzipped((member) => !/(^|\/)\.[^/]*$|\/$/.test(member.name)));
  return members.map(([path, content]) => new File([content as BlobPart], path.replace(/.*\//, "")));
}
