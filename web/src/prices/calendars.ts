/**
 * Trading days: which exchange a symbol follows, the dates that a forecast is for, and how old data is.
 * The twin of backend/tickercast/prices/calendars.py. Days are counted from 1970-01-01.
 */
import calendars from "@spec/calendars.json";
import { gapDays } from "@spec/cleaning.json";
import markets from "@spec/markets.json";
import type { Dated } from "./prices";

type Calendar = Omit<typeof calendars.XNYS, "otherCloses"> & { otherCloses: Record<string, number> };
const CALENDARS: Record<string, Calendar> = calendars;
const SUFFIXES: Record<string, string> = markets.suffixes;
const SYMBOL_FORMS = markets.symbols.map(
  ([form, name]) => [new RegExp(form.replaceAll("CURRENCY", markets.currencies)), name] as const,
);
export const DAY_MS = 86_400_000;

export interface DatesAhead {
  days: number[];
  /** The exchange or its holidays are unknown, so these are just the weekdays on which it trades. */
  approximate: boolean;
}

export const isoDate = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

export const dayNumber = (iso: string): number => Math.floor(Date.parse(iso.slice(0, 10)) / DAY_MS);

/** The date on the user's own clock. */
export const today = (now = new Date()): number =>
  Date.UTC(now.getFullYear(), now.getMonth(), now.getDate()) / DAY_MS;

/** 0 is Monday. */
export const weekday = (day: number): number => ((day % 7) + 10) % 7;

/** The calendar that a Yahoo symbol names; empty if unknown. */
export function calendarFor(symbol: string): string {
  symbol = symbol.toUpperCase();
  for (const [pattern, name] of SYMBOL_FORMS) if (pattern.test(symbol)) return name;
  // A file's name may go on, as in "VOD.L daily".
  const suffix = symbol.slice(symbol.lastIndexOf(".") + 1).replace(new RegExp(markets.afterSuffix), "");
  if (symbol.includes(".")) return SUFFIXES[suffix] ?? "";
  return symbol.startsWith("^") ? "" : markets.plainSymbol;
}

/** Whether it could be a share or a fund: no index, currency, coin, future or other seven-day series. */
export function isShare(symbol: string, days: Int32Array): boolean {
  const counts = weekdayCounts(days.subarray(-markets.recentRows));
  const everyDay = 2 * Math.min(...counts) >= Math.max(...counts);
  const isNamedOtherwise = new RegExp(markets.notShares).test(symbol.toUpperCase());
  return !(everyDay || isNamedOtherwise || markets.withoutShares.includes(calendarFor(symbol)));
}

/** The calendar that a file's own dates bear out: the symbol's if it fits, else the one that fits best. */
export function calendarOf(symbol: string, days: Int32Array): string {
  const recent = days.subarray(-markets.recentRows);
  const named = calendarFor(symbol);
  if (named) {
    const { strays, holidays } = agreement(named, recent);
    // Any file name looks like a New York symbol, so there the holidays must bear it out.
    if (named !== markets.plainSymbol || symbol.includes(".")) {
      if (strays <= 4 * markets.strayShare * recent.length) return named;
    } else if (strays === 0 && holidays > 0) return named;
  }
  const fits = [...new Set([markets.plainSymbol, ...Object.keys(CALENDARS)])].map((name) => ({
    name,
    ...agreement(name, recent),
  }));
  const fewest = Math.min(...fits.map(({ strays }) => strays));
  const best = fits.filter(({ strays }) => strays === fewest);
  if (fewest > markets.strayShare * recent.length || best[0].holidays < markets.holidaysToInfer) {
    return best.length === 1 && best[0].name === "24/7" && fewest * 20 < recent.length ? "24/7" : "";
  }
  return best[0].name;
}

/** The next `count` trading dates after the last bar. */
export function datesAhead(prices: Dated, count: number): DatesAhead {
  const recent = prices.days.subarray(-markets.recentRows);
  let week: boolean[] | undefined;
  const days: number[] = [];
  let approximate = false;
  for (let day = recent[recent.length - 1] + 1; days.length < count; day++) {
    const known = prices.security.exchange in CALENDARS && covers(prices.security.exchange, day);
    if (known ? isSession(prices.security.exchange, day) : (week ??= latestWeek(recent))[weekday(day)]) {
      days.push(day);
      approximate ||= !known;
    }
  }
  return { days, approximate };
}

/** An unknown exchange closes as the UTC day ends. */
export function secondsToClose(calendar: string, day: number, unixTime: number): number {
  const { zone, closeMinutes, otherCloses } = CALENDARS[calendar] ?? CALENDARS["24/5"];
  // Swedish writes a time as ISO 8601 does.
  const local = new Date(unixTime * 1000).toLocaleString("sv", { timeZone: zone }).replace(" ", "T");
  return (day * DAY_MS - Date.parse(`${local}Z`)) / 1000 + 60 * (otherCloses[isoDate(day)] ?? closeMinutes);
}

/** How old a day is, such as "today", "3 days ago" or "14 months ago". */
export function describeAge(lastDay: number, now = today()): string {
  const days = now - lastDay;
  if (days < 2) return days === 1 ? "yesterday" : "today";
  if (days < 14) return `${days} days ago`;
  if (days < 61) return `${Math.floor(days / 7)} weeks ago`;
  const months = Math.floor(days / 30.4);
  return months < 24 ? `${months} months ago` : `${Math.floor(months / 12)} years ago`;
}

/** The weekdays that trade: the rows' usual ones, unless the latest rows keep another common week. */
function latestWeek(days: Int32Array): boolean[] {
  const weekOf = (marks: string) => Array.from(marks, (mark) => mark === "1");
  if (days.length < markets.rowsToShowWeek) return weekOf(CALENDARS["24/5"].week);
  const counts = weekdayCounts(days);
  const weeks = [counts.map((rows) => rows * 4 > Math.max(...counts)), ...markets.weeks.map(weekOf)];
  const [present, last] = [new Set(days), days[days.length - 1]];
  const strays = weeks.map(() => 0);
  for (let day = days[0]; day <= last; day++) {
    const weight = 0.5 ** ((last - day) / markets.weekHalfLifeDays);
    weeks.forEach((week, at) => (strays[at] += week[weekday(day)] === present.has(day) ? 0 : weight));
  }
  return weeks[strays.indexOf(Math.min(...strays))];
}

function weekdayCounts(days: Int32Array): number[] {
  const counts = new Array<number>(7).fill(0);
  for (const day of days) counts[weekday(day)]++;
  return counts;
}

/**
 * How many days the file and the calendar differ on, and how many holidays they share. A gap, such as a halt
 * in trading, says nothing of either.
 */
function agreement(name: string, days: Int32Array): { strays: number; holidays: number } {
  let [strays, holidays, row] = [0, 0, 0];
  for (let day = days[0]; row < days.length; day++) {
    if (row && days[row] - days[row - 1] > gapDays) day = days[row];
    const present = days[row] === day;
    if (present) row++;
    if (present !== isSession(name, day)) strays++;
    else if (!present && weekday(day) < 5) holidays++;
  }
  return { strays, holidays };
}

const covers = (name: string, day: number): boolean =>
  name.startsWith("24/") || (day >= CALENDARS[name].first && day <= CALENDARS[name].last);

/** Each calendar's days that break its usual week. */
const flipped = new Map<string, Set<number>>();

/** Outside the calendar's years, its usual week decides. */
function isSession(name: string, day: number): boolean {
  const { week, first, flips } = CALENDARS[name];
  let days = flipped.get(name);
  if (!days) {
    let flip = first;
    flipped.set(name, (days = new Set(flips.map((step) => (flip += step)))));
  }
  return (week[weekday(day)] === "1") !== days.has(day);
}

/** Longer than any ordinary break in trading. */
const STALE_DAYS = 5;

export const isStale = (lastDay: number): boolean => today() - lastDay > STALE_DAYS;
