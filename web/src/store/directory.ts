/** The directory of symbols that the site has no prices for. web/build/directory.py writes its file. */
import type { Kind } from "../prices/security";
import { cachedLoads, fetchFile } from "../support/site";

export interface Entry {
  /** As Yahoo spells it. */
  symbol: string;
  name: string;
  /** Its exchange, such as Nasdaq or Tokyo, or else its kind. */
  market: string;
  aliases: string[];
}

const KINDS: Record<string, Kind> = { Fund: "fund", Coin: "coin", Index: "index", Currency: "currency" };

const loads = cachedLoads<Entry[]>(1);

export const parseDirectory = (text: string): Entry[] =>
  text.split(/\r?\n/).map((line) => {
    const [symbol, name = "", market = "", ...aliases] = line.split("\t");
    return { symbol, name, market, aliases };
  });

/** The best known come first. It is empty while its file can't be had, and a ticker then still works. */
export const loadDirectory = (): Promise<Entry[]> =>
  loads("", async () => parseDirectory(await (await fetchFile("directory/symbols.txt")).text())).catch(
    () => [],
  );

/** What the directory says of a symbol. A stock's kind is left unknown, since some funds pass for stocks. */
export async function lookUp(symbol: string): Promise<{ name: string; kind: Kind } | undefined> {
  const spelled = symbol.toUpperCase().replace(/-USDT$/, "-USD");
  const entry = (await loadDirectory()).find((one) => one.symbol === spelled);
  return entry && { name: entry.name, kind: KINDS[entry.market] ?? "" };
}
