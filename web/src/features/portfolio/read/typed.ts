/** A list that someone typed or pasted: a symbol and a number on each line, with no one separator. */
import { isNumber } from "../../../prices/read";
import { bareAmount } from "./amounts";
import { isHeader, layoutOf } from "./columns";
import vocabulary from "@spec/holdings.json";

const HEADER = ["Symbol", "Quantity", "Side"];
const BULLET = /^([-–•*]|\d{1,3}[.)])\s+(?=\p{L})/u;
const SIDE = /(?:^|[\s,;])\(?((?:sold |sell )?short|long|buy|sell|sold)\)?(?=$|[\s,;])/i;
/** As in "10 shares of KO", "KO x10" and "KO - 10". In lower case only, since X and ST are tickers. */
const FILLER = new RegExp(
  `\\s(?:(?:${vocabulary.shareUnits})(?: of)?|[-–—=x×])\\s|(?<=\\d)[x×]\\s|\\s[x×](?=\\d)`,
  "g",
);
const GAP = /[\s,;:=]+/g;
const SEPARATOR = /[,;|\t]/;
/** At the end of a first line, it shows that this is a holding and no header. */
const FAILED_AMOUNT = /[,;|\t] *(nan|inf(inity)?|n\/a|#.*|[^,;|\t]*\d)?$/i;
/** Longer lines are prose, or rows of a table. */
const LONGEST_LINE = 160;

/** Whether text could be a holding's name. A number beside other words would be a second column. */
function isLabel(text: string): boolean {
  const parts = text.split(" ");
  return !SEPARATOR.test(text) && !text.includes('"') && (parts.length === 1 || !parts.some(isNumber));
}

/** The cells under `HEADER`, if the line has one symbol and one amount, in either order. */
function cellsOf(line: string): string[] | undefined {
  if (line.length > LONGEST_LINE) return undefined;
  const side = SIDE.exec(line)?.[1] ?? "";
  const text = line
    .replace(BULLET, "")
    .replace(SIDE, "")
    .replace(FILLER, " ")
    .replace(/^[\s,;]+|[\s,;]+$/g, "");
  const cuts = [...text.matchAll(GAP)]
    .map(({ 0: gap, index }) => [text.slice(0, index), text.slice(index + gap.length), gap])
    // Beside a bare comma, another comma may start a third column.
    .filter(([, after, gap]) => gap !== "," || !after.includes(","));
  const isAmount = (amount: string) => isNumber(bareAmount(amount)) && !/\d\s+\d/.test(amount);
  const found = [...cuts, ...cuts.map(([before, after]) => [after, before])].find(
    ([label, amount]) => label && isLabel(label) && isAmount(amount),
  );
  return found && [found[0], found[1], side];
}

/** Split typed text into holdings. One line may hold several: "AAPL 10, KO 5". */
function entriesOf(line: string): string[] {
  const parts = line.split(/[,;]\s*(?=\p{L})/u);
  return parts.every(cellsOf) ? parts : [line];
}

/**
 * Read a typed list. It becomes a table with its header, or undefined if the text is a table already. A line
 * that can't be read stays, whole.
 */
export function typedRows(text: string): string[][] | undefined {
  const entries = text
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter((line) => /[\p{L}\d]/u.test(line) && !line.startsWith("```"))
    .flatMap(entriesOf);
  const read = entries.map(cellsOf);
  const numbered = entries.filter((entry) => /\d/.test(entry));
  if (!read.some(Boolean) || 2 * read.filter(Boolean).length < numbered.length) return undefined;
  const above = entries.slice(0, read.findIndex(Boolean));
  const headers = entries.filter(
    (line) =>
      isHeader(line.split(/[\s,;|]+/)) ||
      (above.includes(line) && SEPARATOR.test(line) && !FAILED_AMOUNT.test(line)),
  );
  const isPlain = (line: string) => layoutOf(line.split(/\s+/), [])?.headers.length === 2;
  if (!headers.every(isPlain)) return undefined;
  return [
    HEADER,
    ...entries.flatMap((entry, at) => (headers.includes(entry) ? [] : [read[at] ?? [entry, "?"]])),
  ];
}
