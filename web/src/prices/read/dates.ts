/** List every way in which cells can be read as dates, in any usual form or calendar. */
import { formOf, type Digits, type Form, type DateOrder } from "./dateForms";

export const DAY = 86400;
const [FIRST_YEAR, LAST_YEAR] = [1600, 2399];
const SPREADSHEET_EPOCH = 25569;
export const BUDDHIST_LEAD = 543;
const TAIWAN_ERA = 1911;
/** 1961 to 2041. Later years would be the Islamic calendar's, whose months are not told by arithmetic. */
const PERSIAN_YEARS = [1340, 1419];
/** The day before the first of its year 1. */
const PERSIAN_EPOCH = -492269;
const UNIX_UNITS = [1e9, 1e6, 1e3, 1];

export interface Readings {
  /** Days since 1970, or NaN, with the day, the month or the year taken to come first. */
  days: Float64Array[];
  /** Seconds since midnight. NaN for a bare date, and for a midnight with no zone, which is one. */
  times: Float64Array;
}

export const unknowns = (length: number): Float64Array => new Float64Array(length).fill(NaN);
export const isKnown = (value: number): boolean => !Number.isNaN(value);
export const datedIn = ({ days, times }: Readings): boolean[] =>
  Array.from(times, (_, row) => days.some((order) => isKnown(order[row])));

/** Read cells as dates. Two-digit years count from the short era, or else are 1950 to 2049. */
export function readingsOf(cells: string[], shortEra = 0): Readings {
  const readings = { days: [0, 1, 2].map(() => unknowns(cells.length)), times: unknowns(cells.length) };
  const numbers = unknowns(cells.length);
  const forms = cells.map((text) => formOf(text.trim()));
  // Taiwan's year 100 was 2011.
  if (forms.some((form) => form.orders[2]?.[0].length === 3 && !form.isNumber)) shortEra = TAIWAN_ERA;
  forms.forEach((form, row) => {
    const text = cells[row].trim();
    form.orders.forEach((order, at) => {
      const isRead = at > 0 && order === form.orders[0];
      readings.days[at][row] = isRead ? readings.days[0][row] : dayIn(text, order, form.era, shortEra);
    });
    if (form.orders.length) readings.times[row] = timeIn(text, form);
    if (form.isNumber) numbers[row] = Number(/[,. ].*[,. ]/.test(text) ? text.replace(/[,. ]/g, "") : text);
  });
  return forms.some((form) => form.isNumber) ? withNumbers(readings, numbers) : readings;
}

/** Whether text is a date with separators or a month's name, so that it cannot be a price. */
export function isWrittenDate(text: string): boolean {
  const form = formOf(text.trim());
  return !form.isNumber && form.orders.some((order) => isKnown(dayIn(text.trim(), order, form.era, 0)));
}

const valueIn = (text: string, digits: Digits | number = 0): number =>
  typeof digits === "number"
    ? digits
    : digits.reduce((value, at) => 10 * value + text.charCodeAt(at) - 48, 0);

function dayIn(text: string, [year, month, day]: DateOrder, era = 0, shortEra: number): number {
  if ([month, day].some((part) => typeof part !== "number" && part.length > 2)) return NaN;
  return dayOf(
    yearOf(valueIn(text, year), year.length, era, shortEra),
    valueIn(text, month),
    valueIn(text, day),
  );
}

function timeIn(text: string, { clock, halfDay, isZoned }: Form): number {
  if (!clock?.length) return NaN;
  const [hours, minutes, seconds] = [0, 1, 2].map((at) => valueIn(text, clock[at]));
  const time = 3600 * (halfDay === undefined ? hours : (hours % 12) + halfDay) + 60 * minutes + seconds;
  return time || isZoned ? time : NaN;
}

/** A year as a number, in the common era but for Persian ones. 0 for what is no year. */
function yearOf(written: number, digits: number, era: number, shortEra: number): number {
  if (era && digits < 4) return written + era;
  if (digits === 2) return written + (shortEra || (written < 50 ? 2000 : 1900));
  if (digits === 3) return Math.floor(written / 100) === 1 ? written + TAIWAN_ERA : 0;
  if (digits !== 4) return 0;
  return written > LAST_YEAR && written < 2100 + BUDDHIST_LEAD ? written - BUDDHIST_LEAD : written;
}

function dayOf(year: number, month: number, day: number): number {
  if (month < 1 || month > 12 || day < 1) return NaN;
  if (year >= PERSIAN_YEARS[0] && year <= PERSIAN_YEARS[1]) {
    // Six months of 31 days, then months of 30, and 8 leap years in 33.
    const before =
      365 * (year - 1) + Math.floor((8 * year + 21) / 33) + 30 * (month - 1) + Math.min(month - 1, 6);
    return day <= (month <= 6 ? 31 : 30) ? PERSIAN_EPOCH + before + day : NaN;
  }
  if (year < FIRST_YEAR || year > LAST_YEAR) return NaN;
  const time = Date.UTC(year, month - 1, day);
  return day <= 28 || time < Date.UTC(year, month, 1) ? time / (1000 * DAY) : NaN;
}

/** Read large numbers that spell no dates as Unix times, and five digits as a spreadsheet's days. */
function withNumbers(readings: Readings, numbers: Float64Array): Readings {
  const given = numbers.filter(Number.isFinite);
  const usual = given.map(Math.abs).sort()[given.length >> 1];
  const spelled = datedIn(readings).filter((isDated, row) => isDated && Number.isFinite(numbers[row]));
  const unixSeconds =
    usual >= 1e8 && spelled.length < 0.9 * given.length ? inSeconds(given, usual) : undefined;
  numbers.forEach((number, row) => {
    if (!Number.isFinite(number) || !(unixSeconds || (number >= 1e4 && number < 1e5))) return;
    const seconds = unixSeconds?.(number) ?? Math.floor((number - SPREADSHEET_EPOCH) * DAY + 0.5);
    const day = Math.floor(seconds / DAY);
    for (const days of readings.days) days[row] = day;
    readings.times[row] = seconds - DAY * day || (unixSeconds && isKnown(day) ? 0 : NaN);
  });
  return readings;
}

/** Convert Unix times to seconds. Binance changed its unit midway, so each time's size tells. */
function inSeconds(numbers: Float64Array, usual: number): (number: number) => number {
  const unitOf = (size: number) => UNIX_UNITS.find((unit) => size >= unit * 1e8) ?? 1;
  const areRecent = numbers.every(
    (number) => number >= unitOf(number) * 1e9 && number < unitOf(number) * 4e9,
  );
  return (number) => {
    const seconds = number / unitOf(areRecent ? number : usual);
    return Math.abs(seconds) > 1e10 ? NaN : Math.floor(seconds);
  };
}

/** Read times such as 9:30, 9:30:00 AM, 930 or 093000 as seconds. Any other text gives NaN. */
export function secondsOf(cells: string[]): Float64Array {
  const texts = cells.map((text) => text.trim());
  const width = texts.every((text) => text.length <= 4) ? 4 : 6;
  const readings = readingsOf(
    texts.map((text) => text && `19700101 ${/^[0-9]+$/.test(text) ? text.padStart(width, "0") : text}`),
  );
  const dated = datedIn(readings);
  return readings.times.map((time, row) => (dated[row] ? time || 0 : NaN));
}

/** The day of a one-day exchange file with no date column, such as BSE's EQ060521.CSV. */
export function dayInFileName(name: string): number {
  const found =
    /(?<![A-Z])EQ(?:_ISINCODE_)?([0-9]{2})([0-9]{2})([0-9]{2})(?![0-9])/i.exec(name) ??
    /(?<![0-9])([0-9]{4})[-_.]?([0-9]{2})[-_.]?([0-9]{2})(?![0-9])/.exec(name);
  return found ? readingsOf([found.slice(1).join("-")]).days[0][0] : NaN;
}
