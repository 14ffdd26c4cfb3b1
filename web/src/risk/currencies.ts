/** The currencies that holdings may be in, and the rates between them. */
import rules from "@spec/risk.json";
import { currencyOf, HUNDREDTHS, unitOf } from "../prices/units";

/** Roughly how many of each make a dollar. That only tells 1,094 from 1094, and never values anything. */
// prettier-ignore
const ROUGHLY_A_DOLLAR: Record<string, number> = {
  USD: 1, EUR: 1, GBP: 1, AUD: 1.5, BRL: 5, CAD: 1.5, CHF: 1, CNY: 7, CZK: 20, DKK: 7, HKD: 8, HUF: 300,
  IDR: 15_000, ILS: 4, INR: 80, JPY: 130, KRW: 1300, MXN: 20, NOK: 10, NZD: 1.5, PLN: 4, SEK: 10, SGD: 1.5,
  THB: 35, TRY: 20, TWD: 30, ZAR: 15,
};

export const CURRENCIES = Object.keys(ROUGHLY_A_DOLLAR);

/** The size to expect of a rate. NaN for a currency that is not listed. */
export const roughRate = (from: string, to: string): number => ROUGHLY_A_DOLLAR[to] / ROUGHLY_A_DOLLAR[from];

/** Coins that stand for a US dollar, in which exchanges quote other coins. */
export const DOLLAR_COINS = rules.rates.dollarCoins;

/** A currency that the text names, as in "Value in EUR" or "£1,200". */
export function unitIn(text: string): string {
  const words = text.match(/[A-Z]*[$€£₹]|[A-Za-z]+/g) ?? [];
  return words.map(unitOf).find((unit) => CURRENCIES.includes(unit) || HUNDREDTHS.has(unit)) ?? "";
}

/** The hundredths of a currency, where an exchange quotes in them: GBp for GBP. Otherwise "". */
export const hundredthsOf = (unit: string): string =>
  [...HUNDREDTHS].find(([, { currency }]) => currency === currencyOf(unit))?.[0] ?? "";

/** What one of `from` is worth in `to`, under the key that `pairOf` gives. */
export type Rates = ReadonlyMap<string, number>;

export const pairOf = (from: string, to: string): string => `${from}/${to}`;

export const inverseOf = (pair: string): string => pair.split("/").reverse().join("/");

/** One rate for each two currencies. Where both a pair and its inverse are given, the first by name counts. */
export const withoutInverses = (rates: Rates): Rates =>
  new Map([...rates].filter(([pair]) => !(rates.has(inverseOf(pair)) && inverseOf(pair) < pair)));

/** One step of a conversion: what one of `from` is worth in `to`. */
export interface Leg {
  from: string;
  to: string;
  rate: number;
}

/** The shortest chain of rates from one currency to another. Undefined without one: no rate is ever assumed. */
export function chainOf(from: string, to: string, rates: Rates): Leg[] | undefined {
  const chains = new Map<string, Leg[]>([[to, []]]);
  for (const [known, rest] of chains) {
    for (const [pair, rate] of rates) {
      const [base, quoted] = pair.split("/");
      if (quoted === known && !chains.has(base)) chains.set(base, [{ from: base, to: known, rate }, ...rest]);
      if (base === known && !chains.has(quoted))
        chains.set(quoted, [{ from: quoted, to: known, rate: 1 / rate }, ...rest]);
    }
  }
  return chains.get(from);
}

/** What one of `from` is worth in `to`, if any chain of rates leads there. */
export const rateOf = (from: string, to: string, rates: Rates): number | undefined =>
  chainOf(from, to, rates)?.reduce((product, { rate }) => product * rate, 1);
