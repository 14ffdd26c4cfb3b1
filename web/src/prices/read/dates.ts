/** Dates in any usual form. A cell may have several readings; the whole column chooses among them. */
import vocabulary from "@spec/vocabulary.json";
import { DAY_MS, weekday } from "../calendars";
import { refusal } from "../messages";
import { keyOf, wordsOf } from "./words";

/** Days since 1970, or NaN, with the day, month or year taken to come first; and a zoned time's hour. */
type Reading = [dayFirst: number, monthFirst: number, yearFirst: number, hour: number];

const SPREADSHEET_EPOCH = 25569;
const NUMBER = /^-?[0-9]+(\.[0-9]+)?([eE]\+?[0-9]+)?$/;
const GROUPED = /^-?[0-9]{1,3}([,. ][0-9]{3}){2,}$/;
const CLOCK =
  /(?:T|\b)([0-9]{1,2}):[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)? ?([AaPp][Mm])? ?((?:Z|UTC|GMT)?[+-][0-9]{2}(?::?[0-9]{2})?|Z|UTC|GMT)?(?: ?\(.*\)| ?[A-Z]{2,4}\b| Uhr)?/;

const shortForms = (words: string[]): string[] =>
  words.map(keyOf).flatMap((key) => [3, 4, 5, key.length].map((length) => key.slice(0, length)));

export const MONTHS = new Map([
  ...vocabulary.months.flatMap((names, at) => shortForms(names).map((word) => [word, at + 1] as const)),
  ...vocabulary.chineseMonths.map((word, at) => [word, at + 1] as const),
]);
MONTHS.delete("jui"); // juin or juillet
const FILLER = new Set(shortForms(vocabulary.dateFiller));

const only = (day: number, hour = NaN): Reading => [day, day, day, hour];

function dayOf(year: string, month: string | number, day: string): number {
  if ((year.length !== 2 && year.length !== 4) || String(month).length > 2 || day.length > 2) return NaN;
  const fullYear = year.length === 4 ? +year : +year + (+year < 50 ? 2000 : 1900);
  if (fullYear < 1600 || fullYear >= 2400 || +month < 1 || +month > 12 || +day < 1) return NaN;
  const time = Date.UTC(fullYear, +month - 1, +day);
  return +day <= 28 || time < Date.UTC(fullYear, +month, 1) ? time / DAY_MS : NaN;
}

/** A date that is written out, with separators or a month's name. */
function readDate(text: string): Reading {
  if (text.length > 80) return only(NaN);
  let hour = NaN;
  const clock = text.includes(":") && CLOCK.exec(text);
  if (clock) {
    text = text.replace(clock[0], " ");
    if (clock[3]) hour = clock[2] ? (+clock[1] % 12) + (/p/i.test(clock[2]) ? 12 : 0) : +clock[1];
  }
  const numbers: string[] = [];
  let month = 0;
  for (const word of wordsOf(text)) {
    if (word[0] <= "9") numbers.push(word);
    else if (MONTHS.has(word))
      month = MONTHS.get(word) ?? 0; // the last, since "mar" is also Tuesday
    else if (!FILLER.has(word) && !FILLER.has(word.replace(/^日+/, ""))) return only(NaN);
  }
  const [first, second, third] = numbers;
  if (numbers.length === 3 && (month === 0 || month === 3)) {
    if (first.length === 4) return only(dayOf(first, second, third), hour);
    return [dayOf(third, second, first), dayOf(third, first, second), dayOf(first, second, third), hour];
  }
  if (numbers.length === 2 && month) {
    const day = first.length === 4 ? dayOf(first, month, second) : dayOf(second, month, first);
    return [day, day, dayOf(first, month, second), hour];
  }
  if (numbers.length === 1 && first.length === 8 && !month) {
    return only(dayOf(first.slice(0, 4), first.slice(4, 6), first.slice(6)), hour);
  }
  if (numbers.length === 1 && first.length === 4 && month) return only(dayOf(first, month, "1"), hour);
  return only(/^[0-9]{4}[-/][0-9]{2}$/.test(text) ? dayOf(first, second, "1") : NaN, hour);
}

export const isDated = (reading: Reading): boolean => !reading.slice(0, 3).every(Number.isNaN);

export const isWrittenDate = (text: string): boolean =>
  !NUMBER.test(text.trim()) && isDated(readDate(text.trim()));

/** Numbers are Unix times if most are large; else yyyymmdd or spreadsheet days. */
export function readingsOf(cells: string[]): Reading[] {
  const texts = cells
    .map((text) => text.trim())
    .map((text) => (GROUPED.test(text) ? text.replace(/[,. ]/g, "") : text));
  const numbers = texts.map((text) => (NUMBER.test(text) ? Number(text) : NaN));
  const sizes = new Float64Array(numbers.filter(Number.isFinite)).map(Math.abs).sort();
  const unit = [1e9, 1e6, 1e3, 1].find((perSecond) => sizes[sizes.length >> 1] >= perSecond * 1e8);
  if (!unit) return texts.map((text, row) => readCell(text, numbers[row]));
  return numbers.map((number) => {
    const seconds = Math.abs(number / unit) > 1e10 ? NaN : number / unit;
    const day = Math.floor(seconds / 86400);
    return only(day, Math.floor(seconds / 3600) - 24 * day);
  });
}

function readCell(text: string, number: number): Reading {
  if (Number.isNaN(number)) return readDate(text);
  if (/^[0-9]{6}$/.test(text)) return readDate(text.replace(/../g, "$& "));
  if (number >= 1e7 && number < 1e8) return readDate(String(Math.floor(number)));
  return only(number >= 1e4 && number < 1e5 ? Math.floor(number) - SPREADSHEET_EPOCH : NaN);
}

/** Days since 1970, or NaN, for a column's distinct cells in the order that they first appear. */
export function toDays(texts: string[], name: string, dayFirst?: boolean): number[] {
  const readings = readingsOf(texts);
  const [byDay, byMonth, byYear, hours] = [0, 1, 2, 3].map((at) => readings.map((reading) => reading[at]));
  const onlyDay = texts.filter((_, row) => !Number.isNaN(byDay[row]) && Number.isNaN(byMonth[row]));
  const onlyMonth = texts.filter((_, row) => Number.isNaN(byDay[row]) && !Number.isNaN(byMonth[row]));
  const shown = onlyDay.length + onlyMonth.length ? onlyDay.length > onlyMonth.length : dayFirst;
  if (disorder(byYear) < Math.min(disorder(byDay), disorder(byMonth))) return onTradingDates(byYear, hours);
  if (onlyDay.length && onlyMonth.length) {
    throw refusal("mixedDates", { name, dayFirst: onlyDay[0], monthFirst: onlyMonth[0] });
  }
  const example = texts.find((_, row) => Math.abs(byDay[row] - byMonth[row]) > 0)?.trim();
  if (shown === undefined && example)
    throw refusal("dayOrMonth", { name, example }, { kind: "dayFirst", example });
  const days = shown === false ? byMonth : byDay;
  const other = onlyDay.length || onlyMonth.length ? unswapped(texts, days) : days;
  return onTradingDates(disorder(other) < disorder(days) ? other : days, hours);
}

/** A spreadsheet of the other convention takes 01/02 for the wrong date, and leaves 13/02 as text. */
function unswapped(texts: string[], days: number[]): number[] {
  return texts.map((text, row) => {
    const match = /^([0-9]{4})-([0-9]{2})-([0-9]{2})/.exec(text);
    return match ? dayOf(match[1], match[3], match[2]) : days[row];
  });
}

/** Unreadable cells, then the distance walked. Read as years, the days of 24-01-31 jump about. */
function disorder(days: number[]): number {
  const known = days.filter((day) => !Number.isNaN(day));
  const walked = known.reduce((sum, day, row) => sum + (row && Math.abs(day - known[row - 1])), 0);
  return (days.length - known.length) * 1e11 + walked;
}

/** Midnight in Mumbai is the evening before in UTC. Bars that fall on weekends give such a zone away. */
function onTradingDates(days: number[], hours: number[]): number[] {
  const weekendDays = (some: number[]) => some.filter((day) => weekday(day) >= 5).length;
  const later = days.map((day, row) => day + Number(hours[row] >= 11));
  const earlier = days.map((day, row) => day - Number(hours[row] < 11));
  return [later, earlier].find((moved) => weekendDays(moved) * 4 < weekendDays(days)) ?? days;
}

/** For a one-day exchange file with no date column, such as BSE's EQ060521.CSV. */
export function dayInFileName(name: string): number {
  const short = /(?<![A-Z])EQ(?:_ISINCODE_)?([0-9]{2})([0-9]{2})([0-9]{2})(?![0-9])/i.exec(name);
  if (short) return dayOf(short[3], short[2], short[1]);
  const long = /(?<![0-9])([0-9]{4})[-_.]?([0-9]{2})[-_.]?([0-9]{2})(?![0-9])/.exec(name);
  return long ? dayOf(long[1], long[2], long[3]) : NaN;
}
