/** Which rows belong to which symbol. */
import vocabulary from "@spec/vocabulary.json";

/** Without the marks that keep a spreadsheet from reading '000001 as a number. */
const symbolIn = (text: string): string => text.trim().replace(/^(?:'|=")|"$/g, "");

function groupRows(rows: number[], keyOf: (row: number) => string): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const row of rows) {
    const key = keyOf(row);
    if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  return groups;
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
  return [...groups].flatMap(([written, own]): [string, number[]][] => {
    const symbol = written || fallback;
    const kinds = series && groupRows(own, (row) => symbolIn(series[row]));
    if (!kinds || kinds.size === 1) return [[symbol, own]];
    // India lists block deals and bonds under the symbol of the shares.
    const main = own.filter((row) => vocabulary.mainSeries.includes(symbolIn(series[row])));
    return main.length ? [[symbol, main]] : [...kinds].map(([kind, some]) => [`${symbol}-${kind}`, some]);
  });
}
