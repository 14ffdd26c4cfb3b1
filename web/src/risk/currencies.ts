/** The currencies that holdings may be in, and the rates between them. */
import { currencyOf, HUNDREDTHS, unitOf } from "../prices/units";

export const CURRENCIES =
  "USD EUR GBP AUD BRL CAD CHF CNY CZK DKK HKD HUF IDR ILS INR JPY KRW MXN NOK NZD PLN SEK SGD THB TRY TWD ZAR".split(
    " ",
  );

/** Coins that stand for a US dollar, in which exchanges quote other coins. */
export const DOLLAR_COINS = ["USDT", "USDC"];

/** A currency that the text names, as in "Value in EUR" or "£1,200". */
export function unitIn(text: string): string {
  const words = text.match(/[A-Z]*[$€£₹]|[A-Za-z]+/g) ?? [];
  return words.map(unitOf).find((unit) => CURRENCIES.includes(unit) || HUNDREDTHS.has(unit)) ?? "";
}

export const hasHundredths = (unit: string): boolean =>
  [...HUNDREDTHS.values()].some(({ currency }) => currency === currencyOf(unit));

/** What one of `from` is worth in `to`, under the key that `pairOf` gives. */
export type Rates = ReadonlyMap<string, number>;

export const pairOf = (from: string, to: string): string => `${from}/${to}`;

/** What one of each currency is worth in `currency`, by the shortest chain of rates that leads there. */
function worthIn(currency: string, rates: Rates): Map<string, number> {
  const worth = new Map([[currency, 1]]);
  for (const [known, value] of worth) {
    for (const [pair, rate] of rates) {
      const [from, to] = pair.split("/");
      if (to === known && !worth.has(from)) worth.set(from, value * rate);
      if (from === known && !worth.has(to)) worth.set(to, value / rate);
    }
  }
  return worth;
}

/** What one of `from` is worth in `to`. Undefined without a rate: none is ever assumed. */
export const rateOf = (from: string, to: string, rates: Rates): number | undefined =>
  worthIn(to, rates).get(from);
