/** How well a symbol answers what was typed. Lower costs come first. */

export interface Searchable {
  symbol: string;
  name: string;
  aliases?: string[];
}

/**
 * The cost of each way to match. A symbol's obscurity is added, from 1 for the best known to 4, so a famous
 * name that is half typed beats an unknown one in full. Only a whole ticker beats them all.
 */
export const COSTS = {
  ticker: -10,
  wholeName: 0.5,
  bareTicker: 0.5,
  firstWords: 2,
  start: 3,
  laterWords: 3.5,
  typo: 4,
};

const LEGAL_FORM = /^(inc|corp|corporation|co|company|ltd|limited|plc|sa|se|ag|nv|group|holdings?)$/;
const LEAST_FOR_TYPO = 5;

/** In small letters, without accents or the marks within AT&T, S.A. and McDonald's. */
const wordsOf = (text: string): string[] =>
  text
    .normalize("NFD")
    .toLowerCase()
    .replace(/\.com\b|[\p{M}.'’&]/gu, "")
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => word && word !== "and" && word !== "the");

/** BRK.B, BRK/B and $BRK B are BRK-B, and GSPC is ^GSPC. */
const tickerOf = (text: string): string => text.toUpperCase().replace(/^[$^]/, "").replace(/[./ ]/g, "-");

interface Name {
  words: string[];
  letters: string;
  /** Its letters without Inc, PLC and the like. */
  core: string;
}

const known = new WeakMap<Searchable, { tickers: string[]; bare: string; names: Name[] }>();

/** What a query is compared with. It is worked out once, since every keystroke tries the whole directory. */
function keysOf(one: Searchable) {
  const { symbol, name, aliases = [] } = one;
  const names = [name, ...aliases].map(wordsOf).map((words) => ({
    words,
    letters: words.join(""),
    core: words.slice(0, words.findLastIndex((word) => !LEGAL_FORM.test(word)) + 1).join(""),
  }));
  // A coin goes by its ticker alone, as does a share at home: BTC-USD, NESN.SW, EURUSD=X.
  const ticker = tickerOf(symbol.replace(/-USDT?$/, ""));
  const bare = symbol.replace(/\.[A-Z]+$|=X$/, "").replace(/[-^]/g, "");
  const keys = { tickers: [tickerOf(symbol), ticker], bare: bare.toLowerCase(), names };
  known.set(one, keys);
  return keys;
}

/** Whether one letter that is added, dropped, changed or swapped makes `typed` the start of `text`. */
function isTypoOf(typed: string, text: string): boolean {
  const at = [...typed].findIndex((letter, place) => letter !== text[place]);
  const [rest, swapped] = [typed.slice(at + 1), typed[at + 1] + typed[at] + typed.slice(at + 2)];
  const follows = (part: string, skipped: number) => text.startsWith(part, at + skipped);
  return (
    at > 0 && (follows(rest, 0) || follows(rest, 1) || follows(typed.slice(at), 1) || follows(swapped, 0))
  );
}

/** Make the cost of each symbol for one query. It is infinite where they don't match. */
export function costFor(query: string): (one: Searchable) => number {
  const [ticker, words] = [tickerOf(query), wordsOf(query)];
  const letters = words.join("");
  const needed = words.filter((word, place) => !place || !LEGAL_FORM.test(word));

  function nameCost(name: Name): number {
    if (letters === name.core || letters === name.letters) return COSTS.wholeName;
    if (name.letters.startsWith(letters))
      return words.every((word) => name.words.includes(word)) ? COSTS.firstWords : COSTS.start;
    const starts = (word: string) => name.words.some((own) => own.startsWith(word));
    if (needed.every(starts)) return COSTS.laterWords;
    return letters.length >= LEAST_FOR_TYPO && isTypoOf(letters, name.letters) ? COSTS.typo : Infinity;
  }

  return (one) => {
    if (!letters) return query ? Infinity : 0;
    const { tickers, bare, names } = known.get(one) ?? keysOf(one);
    if (tickers.includes(ticker)) return COSTS.ticker;
    const tickerCost =
      bare === letters ? COSTS.bareTicker : tickers[0].startsWith(ticker) ? COSTS.start : Infinity;
    return Math.min(tickerCost, ...names.map(nameCost));
  };
}
