/** Find what a file says of its security: in columns, JSON fields, headers, or titles above the table. */
import spec from "@spec/facts.json";
import { exchanges } from "@spec/units.json";
import { unfilledCells } from "@spec/vocabulary.json";
import type { Security } from "../security";
import { currencyOf, HUNDREDTHS, unitOf } from "../units";
import { keyOf, TERMS } from "./vocabulary";

/** Fields of `Security`, each with a text that may state it. For each field, the first valid text counts. */
export type Facts = [field: string, text: string][];

/** What a title may say of several symbols at once. */
export const SHARED = ["currency", "exchange"];
const LONGEST_TEXT = 200;
const SHARE_CLASS = new RegExp(spec.shareClass, "g");
const USUAL_UNITS = new Set([...Object.values(exchanges), ...[...HUNDREDTHS.keys()].map(currencyOf)]);

const byWord = (meanings: Record<string, string[]>) =>
  new Map(
    Object.entries(meanings).flatMap(([meaning, words]) =>
      [meaning, ...words].map((word) => [keyOf(word), meaning] as const),
    ),
  );

const [LABELS, KINDS, EXCHANGES] = [spec.labels, spec.kinds, spec.exchanges].map(byWord);
for (const [key, { role }] of TERMS) if (role in spec.labels) LABELS.set(key, role);
LABELS.delete("lot"); // alone, it heads the volume in Istanbul and Jakarta

const findAll = (pattern: string, text: string): string[] =>
  Array.from(text.matchAll(new RegExp(pattern, "g")), (match) => match[1] ?? match[0]);

/** The field that a header or a key names, such as `exchange` for "exchangeName". */
export const fieldOf = (label: string): string | undefined => LABELS.get(keyOf(label.slice(0, LONGEST_TEXT)));

export function securityOf(facts: Facts): Partial<Security> {
  const fields: Record<string, unknown> = {};
  for (const [field, text] of facts) fields[field] ||= parse(field, text.slice(0, LONGEST_TEXT).trim());
  return fields;
}

/** Find labelled values ("Currency: GBX", or in two cells), and then those in running text. */
export function factsInTitles(rows: string[][]): Facts {
  const [labelled, mentioned]: Facts[] = [[], []];
  for (const row of rows) {
    const texts = row.map((text) => text.slice(0, LONGEST_TEXT).trim()).filter(Boolean);
    const pieces = texts.flatMap((text) => text.split(/[:|,;]/).map((piece) => piece.trim())).filter(Boolean);
    pieces
      .slice(0, -1)
      .map(fieldOf)
      .forEach((field, at) => {
        // A row of labels has its values below it, and not beside it.
        if (field && !fieldOf(pieces[at + 1])) labelled.push([field, pieces[at + 1]]);
      });
    for (const text of texts) {
      mentioned.push(["isin", text], ...units(unitPhrases(text)));
      for (const name of findAll(spec.nameInTitle, text)) mentioned.push(["name", name]);
    }
  }
  return [...labelled, ...mentioned];
}

/** Find the unit in a header such as "Close (GBX)" or "priceUsd", in a row of units, or beside a price. */
export function factsInClose(header: string, cells: string[]): Facts {
  const words = header
    .replace(SHARE_CLASS, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .split(/[ _.,:()[\]（）]+/);
  const beside = cells.map((text) => text.replace(/[0-9.,'()[\]]/g, ""));
  return units([...unitPhrases(header), ...words.slice(1).filter((word) => word !== "p"), ...beside]);
}

/** Find what follows "in" or a bracket, but not a fund's share class, which it may not trade in. */
const unitPhrases = (text: string): string[] => findAll(spec.unitInText, text.replace(SHARE_CLASS, ""));

/** Find well-known units in unlabelled text. Not any code will do: COP is also a ticker. */
const units = (phrases: string[]): Facts =>
  phrases
    .flatMap((phrase) => [phrase.trim(), phrase.trim().split(" ")[0]])
    .filter((text) => USUAL_UNITS.has(unitOf(text)) && text !== "P") // Datastream's (P) is for price
    .map((text) => ["currency", text]);

function parse(field: string, text: string): string | number | undefined {
  if (unfilledCells.includes(text.toUpperCase())) return undefined;
  if (field === "isin") return findAll(spec.isin, text).find(hasCheckDigit);
  if (field === "lot")
    return Number(/^([0-9][0-9,]{0,6})(\.0+)?( |株|股|$)/.exec(text)?.[1].replaceAll(",", ""));
  if (field === "kind" || field === "exchange")
    return (field === "kind" ? KINDS : EXCHANGES).get(keyOf(text));
  if (field === "currency") return unitOf(text);
  return text
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

/** Whether an ISIN passes Luhn's check, with its letters written as 10 to 35. */
function hasCheckDigit(isin: string): boolean {
  const digits = [...[...isin].map((character) => parseInt(character, 36)).join("")].reverse();
  const weighted = digits.map((digit, at) => Number(digit) * (1 + (at % 2)));
  return weighted.reduce((sum, value) => sum + Math.floor(value / 10) + (value % 10), 0) % 10 === 0;
}
