/** The days on which a company reports its earnings. The twin of backend/tickercast/prices/earnings.py. */
import { furthestDays, sameQuarterDays } from "@spec/earnings.json";
import { dayNumber } from "./calendars";
import type { EarningsDate } from "./security";

/** Whether the two are under half a quarter apart, and so are for the same earnings. */
export const isNear = (a: EarningsDate, b: EarningsDate): boolean =>
  Math.max(dayNumber(a.first) - dayNumber(b.last), dayNumber(b.first) - dayNumber(a.last)) <= sameQuarterDays;

/** Whether the earnings come before that day's close, after it, or perhaps either. */
export function timing({ first, last, time }: EarningsDate, day: number): "before" | "perhaps" | "after" {
  if (dayNumber(last) + Number(time !== "before") <= day) return "before";
  return dayNumber(first) + Number(time === "after") > day ? "after" : "perhaps";
}

/** Whether it falls on that day or in the year after, as a company's next date does. */
export const isWithinYear = ({ first, last }: EarningsDate, day: number): boolean =>
  dayNumber(last) >= day && dayNumber(first) - day <= furthestDays;

/** Put known and newer dates in order, each newer one in the place of the one known for its quarter. */
export function merged(known: EarningsDate[], newer: EarningsDate[]): EarningsDate[] {
  const others = known.filter((old) => !newer.some((one) => isNear(one, old)));
  return [...others, ...newer].sort((a, b) => a.first.localeCompare(b.first));
}
