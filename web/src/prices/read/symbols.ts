/** Which rows belong to which symbol. */
import vocabulary from "@spec/vocabulary.json";

const SIDE_SERIES = new RegExp(vocabulary.sideSeries);

/** Without the marks that keep a spreadsheet from reading '000001 as a number. */
const symbolIn = (text: string): string =>
  text
    .normalize("NFKC")
    .trim()
    .replace(/^(?:'|=")|"$/g, "");

/** Each group goes by its first spelling. Letter case makes no difference. */
function groupRows(rows: number[], textOf: (row: number) => string): [string, number[]][] {
  const groups = new Map<string, [string, number[]]>();
  for (const row of rows) {
    const text = textOf(row);
    if (!groups.get(text.toUpperCase())?.[1].push(row)) groups.set(text.toUpperCase(), [text, [row]]);
  }
  return [...groups.values()];
}

/** In order of first appearance. A row with an empty symbol continues the one above it. */
export function rowsBySymbol(
  symbols: string[] | undefined,
  series: string[] | undefined,
  rows: number[],
  fallback: string,
): [string, number[]][] {
  let latest = "";
  const groups = groupRows(rows, (row) => (latest = (symbols && symbolIn(symbols[row])) || latest));
  return groups.flatMap(([written, own]): [string, number[]][] => {
    const symbol = written || fallback;
    const kinds = series && groupRows(own, (row) => symbolIn(series[row]));
    if (!kinds || kinds.length === 1) return [[symbol, own]];
    // India lists block deals and bonds under the symbol of the shares.
    const main = kinds
      .flatMap(([kind, some]) => (SIDE_SERIES.test(kind) ? [] : some))
      .sort((one, other) => one - other);
    return main.length ? [[symbol, main]] : kinds.map(([kind, some]) => [`${symbol}-${kind}`, some]);
  });
}
