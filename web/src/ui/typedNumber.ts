/** Numbers as people type them into a box, with either decimal mark. Every box on the site reads through here. */
import { type Mark, markOf, markVotes, toNumber } from "../prices/read/numbers";

/** Made once, since boxes are filled on every move of a drag, and a formatter costs a hundred uses. */
const [DEVICE, DIGITS] = [
  new Intl.NumberFormat(),
  new Intl.NumberFormat("en-US", { useGrouping: false, maximumSignificantDigits: 15 }),
];

/** The mark on this device's keypad. */
export const keypadMark = (locale?: string): Mark =>
  (locale ? new Intl.NumberFormat(locale) : DEVICE).format(0.5).includes(",") ? "," : ".";

/** A number as it would be typed on this device, to put in a box. */
export const asTyped = (value: number, locale?: string): string =>
  DIGITS.format(value).replace(".", keypadMark(locale));

interface Hints {
  /** A number of about the size expected, such as the last price. */
  near?: number;
  locale?: string;
}

/**
 * NaN if the text is no number. Text that reads both ways, such as 1,305, takes the reading that is closer to
 * `near`, or else the keypad's. The site writes a point, so beside a comma keypad 1.305 then has no reading.
 */
export function typedNumber(text: string, { near, locale }: Hints = {}): number {
  const { votes, example: readsBothWays } = markVotes([text]);
  const keypad = keypadMark(locale);
  if (!readsBothWays) return toNumber(text, markOf(votes) ?? keypad);
  if (!near) return keypad === "," && text.includes(".") ? NaN : toNumber(text, keypad);
  const [point, comma] = [toNumber(text, "."), toNumber(text, ",")];
  const distance = (value: number) => Math.abs(Math.log(Math.abs(value / near)));
  return distance(comma) < distance(point) ? comma : point;
}

/** A price above zero, which may be given as a move from `last`: −5% or +10%. NaN for anything else. */
export function typedPrice(text: string, last: number, locale?: string): number {
  const isMove = text.includes("%");
  const number = typedNumber(text, { near: isMove ? 1 : last, locale });
  const price = isMove ? last * (1 + number / 100) : number;
  return price > 0 && price < Infinity ? price : NaN;
}
