/** A text file's rows of cells, whatever its encoding and separator. */
import { encodings } from "@spec/vocabulary.json";
import Papa from "papaparse";
import { refusal } from "../messages";
import { isWrittenDate, MONTHS } from "./dates";
import { HEAD_ROWS, SAMPLE_ROWS, type Rows } from "./header";
import { isNumber } from "./numbers";
import { tableInPage } from "./page";
import { keyOf, TERMS, wordsOf } from "./words";

const SAMPLE_BYTES = 65536;
const SEPARATORS = ["\t", ";", ",", "|", "  ", " "];
const LONGEST_LINE = 2_000_000;
const PIECE = 500_000;

/** The first with the highest score. */
function best<T>(items: T[], score: (item: T) => number): T {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))];
}

/** Told by the header's known words: the one library that gets files of digits right weighs 695 kB. */
function encodingOf(start: Uint8Array, utf8: string): string {
  const decoded = (encoding: string) => new TextDecoder(encoding).decode(start);
  if (start[0] === 0xfe && start[1] === 0xff) return "utf-16be";
  if ((start[0] === 0xff && start[1] === 0xfe) || [1, 3, 5, 7].every((at) => start[at] === 0))
    return "utf-16le";
  const telling = Math.max(0, utf8.search(/[\u0080-\uffff]/));
  if (!utf8.slice(telling, Math.min(telling + SAMPLE_BYTES, utf8.length - 1)).includes("\ufffd"))
    return "utf-8";
  const isKnown = (word: string) => TERMS.has(word) || MONTHS.has(word);
  return best(
    [...encodings, "utf-8"],
    (encoding) => new Set(wordsOf(decoded(encoding)).filter(isKnown)).size,
  );
}

export function decode(bytes: Uint8Array): string {
  const utf8 = new TextDecoder().decode(bytes);
  const encoding = encodingOf(bytes.subarray(0, SAMPLE_BYTES), utf8);
  return encoding === "utf-8" ? utf8 : new TextDecoder(encoding).decode(bytes);
}

export function rowsOfText(text: string, name: string): Iterable<string[]> {
  // eslint-disable-next-line no-control-regex -- Python and JavaScript differ on which of these are spaces
  text = text.replace(/^\ufeff/, "").replace(/[\x1c-\x1f\x85\ufeff]/g, " ");
  text = tableInPage(text.replace(/\r\n?/g, "\n"));
  const head = text.split("\n", HEAD_ROWS);
  if (head.some((line) => line.length >= LONGEST_LINE)) throw refusal("noTable", { name });
  const withDigits = head.filter((line) => /[0-9]/.test(line)).slice(-SAMPLE_ROWS);
  let sample = (withDigits.length ? withDigits : head.slice(0, 1)).map((line) => line.slice(0, 2000));
  if (sample.length && sample.every((line) => /^"([^"]|"")*"\s*$/.test(line))) {
    // A spreadsheet took each line for one cell, and saved it in quotes.
    [sample, text] = [sample.map(unquoted), unquoted(text)];
  }
  const separator = best(SEPARATORS, (candidate) => charactersInValues(sample, candidate));
  const rows = checked(text, separator, name);
  return separator.startsWith(" ") ? aligned(rows, sample, separator) : rows;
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
    text = text.replace(new RegExp(`(^|[${separator}]) +"`, "gm"), '$1"').replace(/"[^\S\n\t]+$/gm, '"');
  }
  return Papa.parse<string[]>(text, { delimiter: separator, newline: "\n" });
}

/** Those whose quotes fit this separator. */
const splitEach = (lines: string[], separator: string): Rows =>
  lines.map((line) => split(line, separator)).flatMap(({ data, errors }) => (errors.length ? [] : data));

const isHeader = (text: string): boolean => !text.includes(",") && TERMS.has(keyOf(text));

/** The right separator leaves the most text in cells that are wholly a number, a date or a header. */
function charactersInValues(sample: string[], separator: string): number {
  return splitEach(sample, separator)
    .flatMap((row) => (row.length > 1 ? row.map((text) => text.trim()) : []))
    .filter((text) => !/[";|\t]|,$/.test(text))
    .filter((text) => isNumber(text) || isWrittenDate(text) || isHeader(text))
    .join("").length;
}

/** Whole lines, cut outside quotes, so that a file that is refused early is not parsed to its end. */
function* pieces(text: string): Generator<string> {
  for (let start = 0, end; start < text.length; start = end + 1) {
    end = text.indexOf("\n", start + PIECE);
    if (end < 0 || text.slice(start, end).split('"').length % 2 === 0) end = text.length;
    yield text.slice(start, end).replace(/\n$/, "");
  }
}

/** Refuse quotes that swallow rows, and drop the last cell of a download that stops in mid-row. */
function* checked(text: string, separator: string, name: string): Generator<string[]> {
  const swallowed = new RegExp(`\n.*[0-9] ?[${separator}] ?[0-9]`);
  let [width, last] = [0, undefined as string[] | undefined];
  for (const piece of pieces(text)) {
    const { data, errors } = split(piece, separator);
    if (errors.length) throw refusal("strayQuote", { name });
    const quoted = piece.includes('"');
    for (const row of data) {
      if (last) yield last;
      if (quoted && row.some((text) => swallowed.test(text))) throw refusal("strayQuote", { name });
      [width, last] = [last?.length ?? 0, row];
    }
  }
  if (last) yield last.length > 1 && last.length < width ? last.slice(0, -1) : last;
}

/** Spaces can't mark an empty cell, so in a row of another length only the first cell's place is known. */
function* aligned(rows: Iterable<string[]>, sample: string[], separator: string): Generator<string[]> {
  const widths = splitEach(sample, separator).map((row) => row.length);
  const width = best(widths, (one) => widths.filter((other) => other === one).length);
  for (const row of rows) {
    const lacksFirstName = row.length === width - 1 && !/[0-9]/.test(row.join(""));
    yield row.length === width || lacksFirstName ? row : row.slice(0, 1);
  }
}
