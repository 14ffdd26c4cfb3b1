/** How far ahead to forecast: a number of trading days or a date, up to a year. */
import contract from "@spec/contract.json";
import { datesAhead, weekday } from "../prices/calendars";
import type { Dated } from "../prices/prices";

/** The trading days in a year of this symbol. */
export function yearOf({ days }: Pick<Dated, "days">): number {
  return new Set(days.subarray(-contract.minRows).map(weekday)).size === 7
    ? contract.yearOfEveryDay
    : contract.year;
}

/** The `count` trading days after a row by the calendar, as they were known then. */
export const sessionsAfter = ({ days, security }: Dated, origin: number, count: number): number[] =>
  datesAhead({ days: days.subarray(0, origin + 1), security }, count).days;

/**
 * The trading days from a row to a day, counted no further than one past the longest year. A day without trading
 * stands for the session before it, so this may be 0.
 */
export function horizonUntil(prices: Dated, origin: number, day: number): number {
  const span = Math.min(day - prices.days[origin], contract.yearOfEveryDay + 1);
  return span > 0 ? sessionsAfter(prices, origin, span).filter((session) => session <= day).length : 0;
}
