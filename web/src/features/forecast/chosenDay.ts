/** Which day of a forecast the address asks for: `days` ahead, or `until` a date. */
import type { DayAhead } from "../../engine/outlook";
import { dayNumber } from "../../prices/calendars";

const TRADING_DAYS = { Week: 5, Month: 20, "3 months": 63, Year: 252 };
const CALENDAR_DAYS: typeof TRADING_DAYS = { Week: 7, Month: 30, "3 months": 91, Year: 365 };

/** The spans that are one tap away, in rows. A coin has a row every day. */
export const spansOf = (calendar: string) => (calendar === "24/7" ? CALENDAR_DAYS : TRADING_DAYS);

export interface ChosenDay<T> {
  ahead: T;
  /** Why `ahead` is only the nearest day to the one asked for. */
  miss?: "too soon" | "too far";
}

/** A date on which the market is shut takes the last day before it, as an option's expiry does. */
export function chosenDay<T extends Pick<DayAhead, "day">>(
  days: T[],
  calendar: string,
  asked: { days?: string; until?: string },
): ChosenDay<T> {
  const last = days[days.length - 1];
  const until = dayNumber(asked.until ?? "");
  if (until < days[0].day) return { ahead: days[0], miss: "too soon" };
  if (until > last.day) return { ahead: last, miss: "too far" };
  if (until) return { ahead: days.findLast(({ day }) => day <= until) as T };
  const horizon = Number(asked.days);
  if (horizon > days.length) return { ahead: last, miss: "too far" };
  return { ahead: days[horizon - 1] ?? days[spansOf(calendar).Month - 1] ?? last };
}
