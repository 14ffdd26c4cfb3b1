/** Currencies, and the hundredths of one that some exchanges quote in. */

export const CURRENCIES =
  "USD EUR GBP AUD BRL CAD CHF CNY CZK DKK HKD HUF IDR ILS INR JPY KRW MXN NOK NZD PLN SEK SGD THB TRY TWD ZAR".split(
    " ",
  );

/** Coins that stand for a US dollar, in which exchanges quote other coins. */
export const DOLLAR_COINS = ["USDT", "USDC"];

export const HUNDREDTHS = new Map([
  ["GBp", { currency: "GBP", name: "pence" }],
  ["ZAc", { currency: "ZAR", name: "South African cents" }],
  ["ILA", { currency: "ILS", name: "agorot" }],
]);

/** A bare $ or ¥ could be any of several. */
const SPELLINGS = new Map(
  Object.entries({ GBX: "GBp", PENCE: "GBp", ZAC: "ZAc", ZAX: "ZAc", RMB: "CNY" }).concat(
    Object.entries({ "€": "EUR", "£": "GBP", "₹": "INR", US$: "USD", R$: "BRL", HK$: "HKD" }),
  ),
);

/** The code of a currency or of its hundredths, or "" if the text is none. GBp is not GBP. */
export function unitOf(text: string): string {
  if (HUNDREDTHS.has(text)) return text;
  const upper = text.toUpperCase();
  return SPELLINGS.get(upper) ?? (/^([A-Z]{3}|USD[TC])$/.test(upper) ? upper : "");
}

/** A currency that the text names, as in "Value in EUR" or "£1,200". */
export function unitIn(text: string): string {
  const words = text.match(/[A-Z]*[$€£₹]|[A-Za-z]+/g) ?? [];
  return words.map(unitOf).find((unit) => CURRENCIES.includes(unit) || HUNDREDTHS.has(unit)) ?? "";
}

export const currencyOf = (unit: string): string => HUNDREDTHS.get(unit)?.currency ?? unit;

export const inWholes = (amount: number, unit: string): number =>
  HUNDREDTHS.has(unit) ? amount / 100 : amount;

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
