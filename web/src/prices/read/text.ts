/** Split a text file into cells, whatever its encoding and separator. */
import { browserEncodings } from "@spec/vocabulary.json";
import Papa from "papaparse";
import { count, leastBy } from "../../support/lists";
import { refusal } from "../messages";
import { isWrittenDate } from "./dates";
import { HEAD_ROWS, SAMPLE_ROWS, type Rows } from "./header";
import { isNumber } from "./numbers";
import { tableInPage } from "./pastedPage";
import { chain, mapped, type Sheet } from "./table";
import { keyOf, TERMS } from "./vocabulary";

export const SAMPLE_BYTES = 200_000;
const HEADER_BYTES = 4096;
const SEPARATORS = ["\t", ";", ",", "|", "  ", " "];
/** Bytes that are split at once: few, so that their cells are freed while young. */
const PIECE = 32_000;
const LONGEST_LINE = 2_000_000;
const LINES_IN_A_CELL = 100;
/** By chardet's names. Where it names an ISO encoding, files are in the Windows one that extends it. */
const ENCODINGS: Record<string, string> = browserEncodings;

/**
 * Detect a file's encoding from its first bytes. A header is too little text for chardet to be sure of, so
 * the encoding that shows the most known headers comes before its favourite.
 */
export async function encodingOf(start: Uint8Array): Promise<string> {
  if (!/[\0\ufffd]/.test(new TextDecoder().decode(start, { stream: true }))) return "utf-8";
  const { analyse } = await import("chardet");
  const likeliest = analyse(start).flatMap(({ name }) => ENCODINGS[name] ?? []);
  const known = (encoding: string) =>
    count(new TextDecoder(encoding).decode(start.subarray(0, HEADER_BYTES)).split(/[\n\t;,|]/), isHeader);
  return leastBy([...new Set([...likeliest, ...Object.values(ENCODINGS)])], (one) => -known(one));
}

/** Runs of whole lines, cut outside quotes, each without its last line break. */
export async function* piecesOf(file: Blob, encoding: string, name: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding);
  let rest = "";
  for (let start = 0, stop = SAMPLE_BYTES; start < file.size; start = stop, stop += PIECE) {
    const stream = stop < file.size;
    rest += decoder.decode(await file.slice(start, stop).arrayBuffer(), { stream });
    // A \r at the end may be half of a \r\n.
    rest = rest.replace(stream ? /\r\n|\r(?!$)/g : /\r\n?/g, "\n");
    // eslint-disable-next-line no-control-regex -- Python and JavaScript differ on which of these are spaces
    rest = rest.replace(/[\x1c-\x1f\x85\ufeff]/g, " ");
    const end = stream ? lastBreak(rest) : -1;
    if (end >= 0) yield rest.slice(0, end);
    else if (rest.length >= LONGEST_LINE) throw refusal("noTable", { name });
    rest = rest.slice(end + 1);
  }
  if (rest) yield rest.replace(/\n$/, "");
}

function lastBreak(text: string): number {
  const quotesIn = (part: string) => part.length - part.replaceAll('"', "").length;
  const last = text.lastIndexOf("\n");
  let [end, quotes] = [last, quotesIn(text.slice(0, last))];
  for (let line = 0; line < LINES_IN_A_CELL && quotes % 2 && end > 0; line++) {
    const earlier = text.lastIndexOf("\n", end - 1);
    [end, quotes] = [earlier, quotes - quotesIn(text.slice(earlier + 1, end))];
  }
  return end >= 0 && quotes % 2 === 0 ? end : last;
}

export async function sheetOfText(pieces: AsyncGenerator<string>, name: string): Promise<Sheet> {
  const start: string = ((await pieces.next()).value ?? "").replace(/^ /, "");
  const table = tableInPage(start);
  const rest = table ? mapped(pieces, (piece) => piece.match(/.*\t.*/g)?.join("\n") ?? "") : pieces;
  let all = chain([table ?? start], rest);
  const head = (table ?? start).split("\n", HEAD_ROWS);
  const withDigits = head.filter((line) => /[0-9]/.test(line)).slice(-SAMPLE_ROWS);
  let sample = (withDigits.length ? withDigits : head.slice(0, 1)).map((line) => line.slice(0, 2000));
  if (sample.every((line) => /^"([^"]|"")*"\s*$/.test(line))) {
    // A spreadsheet took each line for one cell, and saved it in quotes.
    [sample, all] = [sample.map(unquoted), mapped(all, unquoted)];
  }
  const separator = leastBy(SEPARATORS, (candidate) => -charactersInValues(sample, candidate));
  let blocks = withoutCutCell(mapped(all, (piece) => rowsOf(piece, separator, name)));
  if (separator.startsWith(" ")) blocks = mapped(blocks, raggedRowCutter(sample, separator));
  return { name, blocks, hasDecimalPoints: separator === "," };
}

const unquoted = (lines: string): string => lines.replace(/^"|"[^\S\n]*$/gm, "").replaceAll('""', '"');

function split(text: string, separator: string): Papa.ParseResult<string[]> {
  if (separator.startsWith(" ")) {
    text = text
      .split("\n")
      .map((line) => line.trim())
      .join("\n");
    if (separator === " ") text = text.replace(/ +/g, " ").replace(/\b(adj\.?) /gi, "$1_");
    else [text, separator] = [text.replace(/ {2,}/g, "\t"), "\t"];
  } else if (text.includes('"')) {
    const padding = `[^\\S\n${separator}]+`;
    text = text.replace(new RegExp(`(^|[${separator}])${padding}"`, "gm"), '$1"');
    text = text.replace(new RegExp(`"${padding}$`, "gm"), '"');
  }
  return Papa.parse<string[]>(text, { delimiter: separator, newline: "\n" });
}

/** The cells of those lines whose quotes fit this separator. */
const splitEach = (lines: string[], separator: string): Rows =>
  lines.map((line) => split(line, separator)).flatMap(({ data, errors }) => (errors.length ? [] : data));

const isHeader = (text: string): boolean => !text.includes(",") && TERMS.has(keyOf(text));

/** Score a separator by how much text it leaves in cells that are a number, a date or a header. */
function charactersInValues(sample: string[], separator: string): number {
  if (!sample.some((line) => line.includes(separator))) return 0;
  let rows = splitEach(sample, separator).filter((row) => row.length > 1);
  if (separator === "  " && rows.length) {
    // It splits at tabs too, so it must not win by a double space in a title, which it would then cut.
    const width = usualWidth(rows);
    rows = rows.filter((row) => row.length === width);
  }
  return rows
    .flatMap((row) => row.map((text) => text.trim()))
    .filter((text) => !/[";|\t]|,$/.test(text))
    .filter((text) => isNumber(text) || isWrittenDate(text) || isHeader(text))
    .join("").length;
}

function usualWidth(rows: Rows): number {
  const widths = rows.map((row) => row.length);
  return leastBy(widths, (one) => -count(widths, (other) => other === one));
}

/** Split text into cells, and refuse quotes that are never closed or that swallow rows. */
function rowsOf(piece: string, separator: string, name: string): Rows {
  const swallowed = new RegExp(`\n.*[0-9] ?[${separator}] ?[0-9]`);
  const { data, errors } = split(piece, separator);
  const swallows = (row: string[]) => row.some((text) => swallowed.test(text));
  if (errors.length || (piece.includes('"') && data.some(swallows))) throw refusal("strayQuote", { name });
  return data.length ? data : [[""]];
}

/** Drop the last cell of a download that stops in mid-row. */
async function* withoutCutCell(blocks: AsyncIterable<Rows>): AsyncGenerator<Rows> {
  let held: Rows = [];
  for await (const block of blocks) {
    const rows = held.concat(block);
    held = rows.splice(-2);
    yield rows;
  }
  const [earlier, last] = held;
  if (last?.length > 1 && last.length < earlier.length && earlier.some(Boolean)) last.pop();
  yield held;
}

/** Cut a row of unusual length to its first cell, since spaces can't mark which cell is empty. */
function raggedRowCutter(sample: string[], separator: string): (rows: Rows) => Rows {
  const width = usualWidth(splitEach(sample, separator));
  const lacksFirstName = (row: string[]) => row.length === width - 1 && !/[0-9]/.test(row.join(""));
  return (rows) => rows.map((row) => (row.length === width || lacksFirstName(row) ? row : row.slice(0, 1)));
}
