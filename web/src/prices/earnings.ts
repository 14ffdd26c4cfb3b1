/** The days on which a company reports its earnings, as far as they are known. */
import { dayNumber } from "./calendars";
import type { EarningsDate } from "./security";

/** Under half a quarter: two dates that are this near each other are for one report. */
const SAME_QUARTER_DAYS = 40;

const isNear = (a: EarningsDate, b: EarningsDate): boolean =>
  Math.max(dayNumber(a.first) - dayNumber(b.last), dayNumber(b.first) - dayNumber(a.last)) <=
  SAME_QUARTER_DAYS;

/** Known and newer reports in order, with each newer date in the place of the one known for its quarter. */
export function merged(known: EarningsDate[], newer: EarningsDate[]): EarningsDate[] {
  const others = known.filter((report) => !newer.some((one) => isNear(one, report)));
  return [...others, ...newer].sort((a, b) => a.first.localeCompare(b.first));
}
