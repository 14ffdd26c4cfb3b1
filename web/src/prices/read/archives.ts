/** Unpack a gzip or zip archive. One that unpacks past the limit is refused before any is read. */
import { tightestPacking } from "@spec/inference.json";
import { workbookParts } from "@spec/vocabulary.json";
import { unzipSync, ZipPassThrough, type UnzipFileInfo } from "fflate";
import { refusal } from "../messages";

/** How large a file may be, packed or unpacked. */
export const MOST_MEGABYTES = 100;
/** A workbook's XML takes several times the room of the same rows as text. */
const WORKBOOK_MEGABYTES = 500;
const DIRECTORY_ENTRY = 0x02014b50;

/** Refuse an archive that is too large, or packed so tightly that it must be filler. */
function checkSize(unpacked: number, packed: number, name: string, megabytes = MOST_MEGABYTES): void {
  if (unpacked > megabytes * 1024 ** 2) throw refusal("unpacksTooLarge", { name, limit: `${megabytes} MB` });
  if (unpacked > Math.max(tightestPacking.fromBytes, tightestPacking.ratio * packed))
    throw refusal("repetitive", { name });
}

/** Unpack a gzip file and measure it, since the size that it states is only modulo 4 GB. */
export async function gunzipped(file: Blob, name: string): Promise<Blob> {
  let size = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform: (bytes, stream) =>
      (size += bytes.length) > MOST_MEGABYTES * 1024 ** 2 ? stream.error() : stream.enqueue(bytes),
  });
  const stream = file.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(meter);
  const unpacked = await new Response(stream).blob().catch(() => undefined);
  checkSize(size, file.size, name);
  if (!unpacked) throw refusal("damaged", { name });
  return unpacked;
}

/**
 * The files in a zip. Undefined for a workbook. Folders and hidden files, such as macOS adds, are left out.
 */
export function membersOf(bytes: Uint8Array, name: string): File[] | undefined {
  function unzipped(filter: (member: UnzipFileInfo) => boolean) {
    try {
      return Object.entries(unzipSync(bytes, { filter }));
    } catch {
      throw refusal("damaged", { name });
    }
  }
  const listed: UnzipFileInfo[] = [];
  unzipped((member) => !listed.push(member));
  const isWorkbook = listed.some((member) => workbookParts.includes(member.name));
  const size = listed.reduce((sum, member) => sum + member.originalSize, 0);
  checkSize(size, bytes.length, name, isWorkbook ? WORKBOOK_MEGABYTES : MOST_MEGABYTES);
  if (bytes[6] & 1) throw refusal("locked", { name }); // the first member's flags
  const members = unzipped((member) => !/(^|\/)\.[^/]*$|\/$/.test(member.name));
  const stated = statedChecksums(bytes, listed.length);
  if (!members.every(([, content]) => stated.has(checksumOf(content)))) throw refusal("damaged", { name });
  return isWorkbook
    ? undefined
    : members.map(([path, content]) => new File([content as BlobPart], path.replace(/.*\//, "")));
}

/** The CRC-32s in the directory that ends a zip. Neither fflate nor SheetJS reads them. */
function statedChecksums(bytes: Uint8Array, entries: number): Set<number> {
  const [view, checksums] = [new DataView(bytes.buffer, bytes.byteOffset, bytes.length), [] as number[]];
  for (let at = bytes.length - 20; at >= 0 && checksums.length < entries; at--) {
    if (view.getUint32(at, true) === DIRECTORY_ENTRY) checksums.push(view.getInt32(at + 16, true));
  }
  return new Set(checksums);
}

/** fflate gives a CRC-32 only of what it packs. */
function checksumOf(content: Uint8Array): number {
  const packer = Object.assign(new ZipPassThrough(""), { ondata() {} });
  packer.push(content, true);
  return packer.crc | 0;
}
