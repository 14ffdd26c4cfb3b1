/** Find where a date's parts stand in a cell. Cells that differ only in their digits share one form. */
import names from "@spec/months.json";
import vocabulary from "@spec/vocabulary.json";
import { keyOf, wordsOf } from "./vocabulary";

const LONGEST_DATE = 80;
const FORMS_KEPT = 4096;

/** The positions of one number's digits. */
export type Digits = number[];
/** One way to read a form. A month that is named, or a day that is left out, is a plain number. */
export type DateOrder = [year: Digits, month: Digits | number, day: Digits | number];

export interface Form {
  /** With the day, the month or the year taken to come first. Empty for what spells no date. */
  orders: DateOrder[];
  /** The year before the first of a named era. */
  era?: number;
  /** The hour, the minute and perhaps the second. */
  clock?: Digits[];
  /** On a clock of twelve hours, the hours before this half of the day. */
  halfDay?: number;
  isZoned?: boolean;
  /** It may be a Unix time or a spreadsheet's day. */
  isNumber?: boolean;
}

const NO_DATE: Form = { orders: [] };
const MONTHS = new Map([
  ...names.months.flatMap((all, at) => all.split(",").map((name) => [keyOf(name), at + 1] as const)),
  ...Object.entries(vocabulary.otherMonthNames),
]);
const FILLER = new Set([...names.weekdays.split(","), ...vocabulary.dateFiller].map(keyOf));
const ERAS = new Map(Object.entries(vocabulary.eras).map(([name, year]) => [keyOf(name), year]));

const NUMBER = /^(?:-?(0+)(\.0+)?([eE]\+?0+)?|-?0{1,3}([,. ]000){2,})$/;
const ZONE = /( ?(?:Z|UTC|GMT)?[+-]00(?::?00)?| ?(?:Z|UTC|GMT))?(?: ?\(.*\)| ?[A-Z]{2,5}\b)?/;
const CLOCKS = [
  /(?:T|\b)(00?):(00)(?::(00)(?:[.,:]0+)?)? */,
  /(?<=00)(?:T|,? +(?:kl\.? )?)(00?)[.h](00)(?:\.(00))?(?=$| *[A-Z+])/,
  /(?<=^0{8})[T ;_-](00)(00)(00)?/,
].map((pattern) => new RegExp(pattern.source + ZONE.source, "d"));
/** A page may hold a short date for phones beside the long one, and both get copied. */
const SAID_AGAIN = /(?<= 0000)[A-Z][a-z]{2}, [A-Z][a-z]{2} 00?, 0000$/;
const HALF_DAYS = [vocabulary.morning, vocabulary.afternoon].map((pattern) => new RegExp(pattern));

const forms = new Map<string, Form>();

export function formOf(text: string): Form {
  const shape = text.replace(/[1-9]/g, "0");
  if (forms.size > FORMS_KEPT) forms.clear();
  let form = forms.get(shape);
  if (!form) forms.set(shape, (form = formOfShape(shape)));
  return form;
}

const between = (start: number, end: number): Digits =>
  Array.from({ length: end - start }, (_, at) => start + at);
const always = (order: DateOrder): DateOrder[] => [order, order, order];
const blanked = (shape: string, { index, 0: found }: RegExpExecArray): string =>
  shape.slice(0, index) + " ".repeat(found.length) + shape.slice(index + found.length);

function formOfShape(shape: string): Form {
  if (shape.length > LONGEST_DATE || !shape.includes("0")) return NO_DATE;
  const number = NUMBER.exec(shape);
  if (number) {
    const digits = between(0, (number[1] ?? shape).length).filter((at) => shape[at] === "0");
    return { ...(shape[0] === "-" || number[3] ? NO_DATE : runTogether(digits)), isNumber: true };
  }
  shape = shape.replace(SAID_AGAIN, "");
  let halfDay: number | undefined;
  for (const [half, pattern] of HALF_DAYS.entries()) {
    const found = pattern.exec(shape);
    if (found) [shape, halfDay] = [blanked(shape, found), 12 * half];
  }
  const found = CLOCKS.map((pattern) => pattern.exec(shape)).find(Boolean);
  if (!found) return halfDay === undefined ? written(shape) : NO_DATE;
  const clock = found.indices?.slice(1, 4).flatMap((span) => (span ? [between(...span)] : []));
  return { ...written(blanked(shape, found)), clock, halfDay, isZoned: Boolean(found[4]) };
}

/** Split digits such as 240131, 1130131 (in Taiwan's years), 31012024 or 20240131093000. */
function runTogether(digits: Digits): Form {
  if (![6, 7, 8, 12, 14].includes(digits.length)) return NO_DATE;
  const date = digits.slice(0, 8);
  const clock = [8, 10, 12].map((at) => digits.slice(at, at + 2)).filter((part) => part.length);
  const orders = ordersOf([date.slice(0, -4), date.slice(-4, -2), date.slice(-2)]);
  if (digits.length !== 8) return { orders, clock };
  // No year is also a month and a day, so at most one end holds it.
  return { orders: ordersOf([date.slice(0, 2), date.slice(2, 4), date.slice(4)]).with(2, orders[2]) };
}

function written(shape: string): Form {
  const numbers = [...shape.matchAll(/0+/g)].map((run) => between(run.index, run.index + run[0].length));
  const [first, second, third] = numbers;
  const texts = shape.split(/0+/);
  const era = ERAS.get(keyOf(texts[0]));
  const words = texts.slice(era ? 1 : 0).flatMap(namesIn);
  // "mar" is also Tuesday.
  if (words.every((word) => FILLER.has(word))) {
    if (numbers.length === 3)
      return { orders: era ? always([first, second, third]) : ordersOf(numbers), era };
    if (numbers.length === 1 && first.length === 8) return runTogether(first);
  }
  if (/^0000[-/]00$/.test(shape)) return { orders: always([first, second, 1]) };
  const month = words.map((word) => MONTHS.get(word)).findLast(Boolean);
  if (era || !month || !words.every((word) => MONTHS.has(word) || FILLER.has(word))) return NO_DATE;
  if (numbers.length === 1 && first.length === 4) return { orders: always([first, month, 1]) };
  if (numbers.length !== 2) return NO_DATE;
  const yearFirst: DateOrder = [first, month, second];
  const yearLast: DateOrder = [second, month, first];
  return { orders: first.length === 4 ? always(yearFirst) : [yearLast, yearLast, yearFirst] };
}

/**
 * The words in a date. A name may have dots inside it, as Thai's ก.พ. has. A lone sign, such as 年 or º, is no
 * name.
 */
function namesIn(text: string): string[] {
  return (text.replace(/^日/, " ").match(/[^\s,]+/g) ?? []).flatMap((piece) => {
    if (/^[ -/]*[^ -~][ -/]*$/u.test(piece)) return [];
    const key = keyOf(piece);
    return MONTHS.has(key) || FILLER.has(key) ? [key] : wordsOf(piece);
  });
}

function ordersOf([first, second, third]: Digits[]): DateOrder[] {
  if (first.length > 2) return always([first, second, third]);
  return [
    [third, second, first],
    [third, first, second],
    [first, second, third],
  ];
}
