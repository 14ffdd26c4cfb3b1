/** Whether a holding and some prices, or two holdings, are of one security. A symbol alone doesn't show it. */
import markets from "@spec/markets.json";
import { identity as RULES } from "@spec/risk.json";
import { calendarFor } from "../prices/calendars";
import { wordsOf } from "../prices/read/vocabulary";
import type { Security } from "../prices/security";
import { currencyOf, unitOf } from "../prices/units";
import { DOLLAR_COINS } from "./currencies";

const LEGAL_FORMS = new RegExp(`^(${RULES.legalForms})$`);
/** What brokers put after a name, perhaps cut short. A class is left in, since each has its own price. */
const KIND_OF_SHARE = new RegExp(RULES.kindOfShare, "i");

export type Identity = { symbol: string } & Partial<Pick<Security, "id" | "isin" | "name" | "currency">>;

export const isIsin = (text: string): boolean => /^[A-Z]{2}[A-Z\d]{9}\d$/.test(text);

/** The words that tell a company from others: "THE COCA-COLA CO - COMMON ST" has two. */
export const companyWords = (name = ""): string[] =>
  wordsOf(name.replace(KIND_OF_SHARE, "")).filter((word) => !LEGAL_FORMS.test(word));

/** Whether two names may be one company's. Undefined if one is missing, is just the symbol, or is in another script. */
export function namesAgree(a: Identity, b: Identity): boolean | undefined {
  const [short, long] = [a, b]
    .map(({ name, symbol }) => (name?.toUpperCase() === symbol.toUpperCase() ? [] : companyWords(name)))
    .sort((one, other) => one.length - other.length);
  if (![short, long].every((words) => /^[a-z\d]+$/.test(words.join("")))) return undefined;
  // Brokers shorten words.
  const stem = (word: string) => word.slice(0, RULES.stemLetters);
  const shared = short.filter((word) => long.map(stem).includes(stem(word)));
  return stem(short.join("")) === stem(long.join("")) || 2 * shared.length > short.length;
}

/** Whether both name a currency, and not the same one. Pence are pounds, and a dollar coin goes with any. */
export function currenciesDiffer(a: Identity, b: Identity): boolean {
  const both = [a, b].map(({ currency = "" }) => currencyOf(unitOf(currency)));
  return both.every((one) => one && !DOLLAR_COINS.includes(one)) && both[0] !== both[1];
}

/** Whether what is known of two namesakes shows that they are two securities. */
export function areDifferent(a: Identity, b: Identity): boolean {
  if (a.id && a.id === b.id) return false;
  if (a.isin && b.isin) return a.isin !== b.isin;
  // A symbol that names its market, as VOD.L does, means one security in whatever currency a broker shows it.
  const namesMarket = !["", markets.plainSymbol].includes(calendarFor(a.symbol.toUpperCase()));
  return (!namesMarket && currenciesDiffer(a, b)) || namesAgree(a, b) === false;
}

/** Whether there is evidence, beyond the symbol, that two namesakes are one security. */
export const areSame = (a: Identity, b: Identity): boolean =>
  !areDifferent(a, b) && Boolean((a.id && a.id === b.id) || (a.isin && b.isin) || namesAgree(a, b));
