/** Parse numbers as people write them: either decimal mark, grouped thousands, a currency, K, M or B. */
import vocabulary from "@spec/vocabulary.json";

export type Mark = "." | ",";
type Texts = { length: number; forEach(visit: (text: string, row: number) => void): void };

const POWERS: Record<string, number> = vocabulary.powers;
/** Beside a price, B is a bid and T a trade. */
export const LARGEST_PRICE_POWER = 6;
export const ANY_POWER = 99;
const SAMPLE = 2000;
const PLAIN = /^-?[0-9]+(\.[0-9]+)?$/;
const GROUP_MARKS = { ".": /[, '’]/g, ",": /[. '’]/g };
const UNITS = [...vocabulary.currencies, "%"];
/** Any other letter or sign may be a currency's, perhaps in the wrong encoding. It stands as ¤. */
const FOREIGN = new RegExp(
  `[^${vocabulary.neverCurrencies}${[...UNITS, ...Object.keys(POWERS)].join("")}]`,
  "gu",
);

function pattern(mark: Mark): RegExp {
  const known = UNITS.join("|").replaceAll("$", "\\$");
  const unit = `(?:${known}|¤)`;
  const group = GROUP_MARKS[mark].source;
  const whole = `(?:[0-9]+|[1-9][0-9]{0,2}(?:${group}[0-9]{2,3})*${group}[0-9]{3})`;
  const digits = `(${whole}(?:[${mark}][0-9]*)?|[${mark}][0-9]+)`;
  const sign = `([-+−(] ?(?:${unit} ?)?|${unit} ?[-+−]?)?`;
  const scale = `(?:e([-+]?[0-9]{1,3})| ?(${Object.keys(POWERS).join("|")})\\.?)?`;
  return new RegExp(`^(?:'|=")?${sign}${digits}${scale}(?: ?(?:${known}|([a-z]?¤{1,3}\\.?)))?[)"]?$`);
}

const PATTERNS = { ".": pattern("."), ",": pattern(",") };

/** Normalise text to plain digits and spaces, in lower case. */
function tidy(text: string): string {
  if (/[^ -~€£]/.test(text)) {
    text = text.toLowerCase().replace(FOREIGN, "¤");
    text = text.normalize("NFKC").replace(/[\u200b-\u200f\ufeff]/g, "");
  }
  text = text.toLowerCase().trim();
  return text.includes("rs.") ? text.replaceAll("rs.", "rs") : text;
}

export function isNumber(text: string): boolean {
  const tidied = tidy(text);
  return PATTERNS["."].test(tidied) || PATTERNS[","].test(tidied);
}

/** Cells that need a decimal point, less those that need a comma; and one that reads both ways. */
export function markVotes(cells: Texts): { votes: number; example: string } {
  let [votes, example] = [0, ""];
  const step = Math.floor(cells.length / SAMPLE) + 1;
  cells.forEach((cell, row) => {
    if (row % step) return;
    const text = tidy(cell);
    const [point, comma] = [PATTERNS["."].test(text), PATTERNS[","].test(text)];
    votes += Number(point) - Number(comma);
    if (point && comma && /[0-9][.,][0-9]/.test(text)) example ||= text;
  });
  return { votes, example };
}

/** The mark that the votes choose, if they choose. */
export const markOf = (votes: number): Mark | undefined => (votes > 0 ? "." : votes < 0 ? "," : undefined);

/** Read text as a number, or NaN. */
export function toNumber(text: string, mark: Mark, largestPower = ANY_POWER): number {
  if (mark === "." && PLAIN.test(text)) return Number(text);
  const match = PATTERNS[mark].exec(tidy(text));
  if (!match) return NaN;
  const power = match[4] ? POWERS[match[4]] : 0;
  // After a volume, an unknown word may be a multiple.
  if (power > largestPower || (match[5] && largestPower === ANY_POWER)) return NaN;
  const digits = match[2].replace(GROUP_MARKS[mark], "").replace(",", ".");
  // As text, because 39.48e6 is exact and 39.48 * 1e6 is not.
  const value = Number(power || match[3] ? `${digits}e${match[3] ?? power}` : digits);
  return match[1] && /[-−(]/.test(match[1]) ? -value : value;
}
