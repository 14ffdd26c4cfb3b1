/** Which day of a forecast the address asks for: `days` ahead, or `until` a date. */
import contract from "@spec/contract.json";
import { type Dated, horizonUntil, yearOf } from "../../forecasts/horizons";
import { dayNumber } from "../../prices/calendars";

const TRADING_DAYS = { Week: 5, Month: contract.defaultHorizon, "3 months": 63, Year: contract.year };
const EVERY_DAY: typeof TRADING_DAYS = { Week: 7, Month: 30, "3 months": 91, Year: contract.yearOfEveryDay };

/** The spans that are one tap away, in rows. A coin has a row every day. */
export const spansOf = (prices: Dated) => (yearOf(prices) === contract.year ? TRADING_DAYS : EVERY_DAY);

/** Why the day shown is only the nearest to the one asked for. */
export type Miss = "too soon" | "too far";

export function chosenDay<T>(
  { days, prices, origin }: { days: T[]; prices: Dated; origin: number },
  asked: { days?: string; until?: string },
): { ahead: T; miss?: Miss } {
  const last = days[days.length - 1];
  const until = dayNumber(asked.until ?? "");
  const isPastAYear = until - prices.days[origin] > contract.yearOfEveryDay;
  const horizon = Number.isNaN(until) ? Number(asked.days) || NaN : horizonUntil(prices, origin, until);
  if (horizon === 0) return { ahead: days[0], miss: "too soon" };
  if (horizon > days.length || isPastAYear) return { ahead: last, miss: "too far" };
  return { ahead: days[horizon - 1] ?? days[spansOf(prices).Month - 1] ?? last };
}
