/** Look up what a header means, in the vocabulary that Python also loads. */
import vocabulary from "@spec/vocabulary.json";

export type AnyRole = keyof typeof vocabulary.roles;

export interface Term {
  role: AnyRole;
  /** Among columns of one role, the lowest wins. */
  rank: number;
  /** Of a header such as `AAPL.Close`. */
  symbol: string;
}

const LONGEST_HEADER = 200;

export const isTicker = (text: string): boolean => /^\^?[A-Z0-9][A-Z0-9.=&/-]{0,19}$/.test(text);

/** Whether a header is a ticker: AAPL, or as Bloomberg writes it, AAPL US Equity. */
export const isTickerHeader = (text: string): boolean =>
  isTicker(text.replace(new RegExp(vocabulary.tickerEndings), ""));

/** Runs of letters or of digits, in lower case and without accents. */
export function wordsOf(text: string): string[] {
  if (/[^ -~]/.test(text)) text = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return text.toLowerCase().match(/[0-9]+|[\p{L}\u0900-\u0963\u0e31-\u0e4e]+/gu) ?? []; // Hindi and Thai vowels are marks
}

export const keyOf = (text: string): string => wordsOf(text).join("");

const CURRENCIES = ["in", ...vocabulary.currencies.map(keyOf).filter((key) => !/^[psca]?$/.test(key))];
export const TERMS = new Map<string, Term>(
  Object.entries(vocabulary.roles).flatMap(([role, words]) =>
    words.map((word, rank) => [keyOf(word), { role: role as AnyRole, rank, symbol: "" }] as const),
  ),
);

/** Whether a header names something else, such as "Prev. close" or "Change %". */
export const isNotAPrice = (header: string): boolean =>
  new RegExp(vocabulary.notPrices).test(header.toLowerCase());

export function termOf(header: string): Term | undefined {
  if (header.length > LONGEST_HEADER || header.includes("%")) return undefined;
  let term = plainTerm(header);
  if (term) return term;
  const bare = header.replace(/^[()'" ]+|[()'" ]+$/g, "");
  for (const gap of bare.matchAll(/[ _.,:()'"|]+/g)) {
    const sides = [bare.slice(0, gap.index), bare.slice(gap.index + gap[0].length)];
    for (const [word, symbol] of [sides, sides.toReversed()]) {
      if ((term = plainTerm(word)) && isTicker(symbol) && !isNotAPrice(symbol)) return { ...term, symbol };
    }
  }
  const bracket = header.search(/[([（]/);
  term =
    bracket < 0 || isNotAPrice(header.slice(bracket + 1)) ? undefined : plainTerm(header.slice(0, bracket));
  if (term) return { ...term, rank: term.rank + 1000 };
  return isVolume(header.toLowerCase()) ? { role: "volume", rank: 2000, symbol: "" } : undefined;
}

/** Whether a header names the volume, as "Volume traded" does and "Avg volume" or "Implied vol" don't. */
const isVolume = (header: string): boolean =>
  new RegExp(vocabulary.volumeHeaders).test(header) && !new RegExp(vocabulary.notVolumes).test(header);

/** A known word, perhaps numbered ("4. close") or with its currency ("Close in EUR", "priceUsd"). */
function plainTerm(header: string): Term | undefined {
  const words = wordsOf(header.replace(/^\d[a-z]?\. |(?<=[a-z])(?=[A-Z])/g, " "));
  if (TERMS.has(words.join(""))) return TERMS.get(words.join(""));
  const term = TERMS.get(words.filter((word) => !CURRENCIES.includes(word)).join(""));
  // Of "Volume BTC" and "Volume USD", the same one wins whichever comes first.
  const order = words.reduce((sum, word) => sum + Math.max(0, CURRENCIES.indexOf(word)), 0);
  return term && { ...term, rank: term.rank + order / 1000 };
}
