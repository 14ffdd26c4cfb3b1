/** Quantities and amounts, in a file or as typed. */
import { markOf, markVotes, toNumber } from "../../../prices/read";
import type { Mark } from "../../../prices/read/numbers";
import { roughRate, unitIn } from "../../../risk/currencies";
import { asTyped, typedNumber } from "../../../ui/typedNumber";
import vocabulary from "@spec/holdings.json";

const SHARE_UNITS = new RegExp(` ?(${vocabulary.shareUnits})\\.?$`, "i");
const LARGEST = 1e15;
/** A rate that is this many times off its usual size is upside down, or has lost its decimal mark. */
const MOST_TIMES_OFF = 30;

/** An amount without "shares" after it, and with a bookkeeper's trailing minus in front. */
export const bareAmount = (text: string): string =>
  text
    .trim()
    .replace(SHARE_UNITS, "")
    .replace(/^([^-]+)-$/, "-$1");

/** Whether an amount is ambiguous, as 1,250 is: a thousand and more, or one and a bit. */
export const readsTwoWays = (text: string): boolean => markVotes([bareAmount(text)]).example !== "";

/** Read an amount. `mark` counts only where the text doesn't show its own. NaN if it is no amount. */
export function amountOf(text: string, mark: Mark = "."): number {
  const bare = bareAmount(text);
  const amount = toNumber(bare, markOf(markVotes([bare]).votes) ?? mark);
  return Math.abs(amount) < LARGEST && !bare.includes("%") ? amount : NaN;
}

/** Whether an amount is no number of shares, as with $5,000, 500 EUR or 5%. */
export const isMoney = (text: string): boolean =>
  /\d/.test(text) && (/[\p{Sc}%]/u.test(text) || unitIn(text) !== "");

export function typedShares(text: string): number {
  if (isMoney(text)) throw new Error(`“${text}” is not a number of shares. Divide the amount by the price.`);
  return typedQuantity(text);
}

export function typedQuantity(text: string, locale?: string): number {
  const amount = typedNumber(bareAmount(text), { locale });
  if (amount && Math.abs(amount) < LARGEST && !text.includes("%")) return amount;
  if (readsTwoWays(text) && text.includes("."))
    throw new Error(`Write ${text} as ${text.replace(".", "")} or as ${text.replace(".", ",")}.`);
  throw new Error(`“${text}” is not a number other than zero. Write it like 25 or ${asTyped(0.5, locale)}.`);
}

/** Read a typed exchange rate. Its usual size shows that 1,094 is about one dollar a euro, and 1,350 many won. */
export function typedRate(text: string, from: string, to: string, locale?: string): number {
  const near = roughRate(from, to);
  if (!near && readsTwoWays(text))
    throw new Error(`Write ${text} as ${amountOf(text.replace(/[.,]/, ""))}, or for a decimal as ${text}0.`);
  const rate = text.includes("%") ? NaN : typedNumber(text, { near, locale });
  if (!(rate > 0 && rate < LARGEST))
    throw new Error(`“${text}” is not a number above zero. Write it like ${asTyped(1.25, locale)}.`);
  if (Math.max(rate / near, near / rate) > MOST_TIMES_OFF)
    throw new Error(`1 ${from} is nowhere near ${text} ${to}. Check which way round the rate is.`);
  return rate;
}
