/** Numbers as people type them into a box, with either decimal mark. Every box on the site reads through here. */
import { type PercentName, percentProblem } from "../forecasts/answers/amounts";
import { type Mark, markOf, markVotes, toNumber } from "../prices/read/numbers";

/** Made once, since boxes are filled on every move of a drag, and a formatter costs a hundred uses. */
const [DEVICE, DIGITS] = [
  new Intl.NumberFormat(),
  new Intl.NumberFormat("en-US", { useGrouping: false, maximumSignificantDigits: 15 }),
];

const LARGEST_AMOUNT = 1e15;

/** The mark on this device's keypad. */
const keypadMark = (locale?: string): Mark =>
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

/** Both readings of text such as 1,094, whose mark may be for decimals or for thousands: the smaller first. */
export function bothReadings(text: string): [number, number] | undefined {
  if (!markVotes([text]).example) return undefined;
  const [point, comma] = [toNumber(text, "."), toNumber(text, ",")];
  return Math.abs(point) < Math.abs(comma) ? [point, comma] : [comma, point];
}

/** An amount of money of about the size `near`, or a sentence that says what is needed. */
export function typedAmount(text: string, near: number): number | string {
  const amount = text.includes("%") ? NaN : typedNumber(text, { near });
  return amount > 0 && amount <= LARGEST_AMOUNT ? amount : "Type an amount above zero.";
}

/** A number of percent, or a sentence that says what is wrong with it or asks what was meant. */
export function typedPercent(name: PercentName, text: string): number | string {
  const percent = bothReadings(text)?.[0] ?? typedNumber(text);
  return percentProblem(name, percent, text.includes("%")) ?? percent;
}

/** A price above zero, which may be given as a move from `last`: −5% or +10%. NaN for anything else. */
export function typedPrice(text: string, last: number, locale?: string): number {
  const isMove = text.includes("%");
  const number = typedNumber(text, { near: isMove ? 1 : last, locale });
  const price = isMove ? last * (1 + number / 100) : number;
  return price > 0 && price < Infinity ? price : NaN;
}
