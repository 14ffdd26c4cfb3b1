/** Turn any file into sheets of text cells. Its first bytes tell its kind, whatever its name. */
import { kinds, otherKinds, textKinds } from "@spec/vocabulary.json";
import { refusal } from "../messages";
import { gunzipped, membersOf, MOST_MEGABYTES } from "./archives";
import { sheetsOfJson } from "./jsonTables";
import type { Sheet } from "./table";
import { encodingOf, piecesOf, SAMPLE_BYTES, sheetOfText } from "./text";

const SIGNATURE_BYTES = 4096;
const DEEPEST_ARCHIVE = 2;

const bytesOf = async (file: Blob) => new Uint8Array(await file.arrayBuffer());
const kindOf = <Kind extends string>(start: string, patterns: Record<Kind, string>): Kind | undefined =>
  (Object.keys(patterns) as Kind[]).find((kind) => new RegExp(patterns[kind]).test(start));

export async function* sheetsIn(file: Blob, name: string, depth = 0): AsyncGenerator<Sheet> {
  if (file.size > MOST_MEGABYTES * 1024 ** 2)
    throw refusal("tooLarge", { name, limit: `${MOST_MEGABYTES} MB` });
  const start = await bytesOf(file.slice(0, SAMPLE_BYTES));
  const signature = String.fromCharCode(...start.subarray(0, SIGNATURE_BYTES));
  const packing = kindOf(signature, kinds);
  if (packing) return yield* sheetsOfPacked(file, packing, name, depth);
  const [, words] = otherKinds.find(([pattern]) => new RegExp(pattern).test(signature)) ?? [];
  if (words && !depth) throw refusal("wrongKind", { name, kind: words });
  if (words) return yield { name, blocks: [] };

  const encoding = await encodingOf(start);
  const decoded = (bytes: Uint8Array) => new TextDecoder(encoding).decode(bytes);
  const kind = kindOf(decoded(start.subarray(0, SIGNATURE_BYTES)).toLowerCase(), textKinds);
  if (!kind) return yield await sheetOfText(piecesOf(file, encoding, name), name);
  const document = decoded(await bytesOf(file));
  if (kind === "json") return yield* sheetsOfJson(document, name);
  if (kind === "page") return yield* (await import("./htmlTables")).sheetsOfPage(document, name);
  yield* (await import("./workbook")).sheetsOfWorkbook(document.trimStart(), name);
}

async function* sheetsOfPacked(file: Blob, kind: keyof typeof kinds, name: string, depth: number) {
  if (depth > DEEPEST_ARCHIVE) {
    throw refusal("wrongKind", { name, kind: "an archive inside archives. Unpack it first" });
  }
  if (kind === "gzip") return yield* sheetsIn(await gunzipped(file, name), name, depth + 1);
  const bytes = await bytesOf(file);
  const members = kind === "zip" && membersOf(bytes, name);
  if (!members) return yield* (await import("./workbook")).sheetsOfWorkbook(bytes, name);
  for (const member of members) yield* sheetsIn(member, member.name, depth + 1);
}
