/** Work out which rows belong to which symbol. */
import vocabulary from "@spec/vocabulary.json";
import { groupBy } from "../../support/lists";
import type { Distinct } from "./cells";

const SIDE_SERIES = new RegExp(vocabulary.sideSeries);

/** Name a symbol by its file: PETR4.SA.csv and a second copy, PETR4.SA (1).csv, are both PETR4.SA. */
export const symbolOfFile = (name: string): string =>
  name.replace(new RegExp(vocabulary.fileEndings, "i"), "") || name;

/** A cell's symbol, without the marks that keep a spreadsheet from reading '000001 as a number. */
export const symbolIn = (text: string): string =>
  text
    .normalize("NFKC")
    .trim()
    .replace(/^(?:'|=")|"$/g, "");

/** Gives a row's text as it was first spelled. Letter case makes no difference. */
function spellingIn({ texts, codes }: Distinct): (row: number) => string {
  const firsts = new Map<string, string>();
  const spellings = texts.map(symbolIn).map((text) => {
    if (!firsts.has(text.toUpperCase())) firsts.set(text.toUpperCase(), text);
    return firsts.get(text.toUpperCase()) ?? text;
  });
  return (row) => spellings[codes[row]];
}

/** Each symbol's rows, in order of first appearance. A row with no symbol continues the one above. */
export function rowsBySymbol(
  symbols: Distinct | undefined,
  series: Distinct | undefined,
  rows: Iterable<number>,
  fallback: string,
): [string, number[]][] {
  const [symbolAt, kindAt] = [symbols, series].map((texts) => texts && spellingIn(texts));
  let latest = "";
  return [...groupBy(rows, (row) => (latest = symbolAt?.(row) || latest))].flatMap(
    ([written, own]): [string, number[]][] => {
      const symbol = written || fallback;
      const kinds = kindAt && [...groupBy(own, kindAt)];
      if (!kinds || kinds.length === 1) return [[symbol, own]];
      // India lists block deals and bonds under the symbol of the shares.
      const main = own.filter((row) => !SIDE_SERIES.test(kindAt(row)));
      return main.length ? [[symbol, main]] : kinds.map(([kind, some]) => [`${symbol}-${kind}`, some]);
    },
  );
}
