/** Which day of a forecast the address asks for: `days` ahead, or `until` a date. */
import contract from "@spec/contract.json";
import { horizonUntil, yearOf } from "../forecasts/horizons";
import type { Dated } from "../prices/prices";
import { dayNumber } from "../prices/calendars";

/** The spans that are one tap away. The address names them, since their days differ from symbol to symbol. */
export const SPAN_LABELS = { week: "Week", month: "Month", quarter: "3 months", year: "Year" };
type Spans = Record<keyof typeof SPAN_LABELS, number>;

const TRADING_DAYS: Spans = { week: 5, month: contract.defaultHorizon, quarter: 63, year: contract.year };
const EVERY_DAY: Spans = { week: 7, month: 30, quarter: 91, year: contract.yearOfEveryDay };

/** The spans in rows. A coin has a row every day. */
export const spansOf = (prices: Dated): Spans =>
  yearOf(prices) === contract.year ? TRADING_DAYS : EVERY_DAY;

interface DayParams {
  /** A number, or a span's name. */
  days?: string;
  until?: string;
}

/** The rows after `origin` that are asked for. It is 0 for a date before the first, and NaN if none are. */
export function horizonAsked(prices: Dated, origin: number, { days = "", until = "" }: DayParams): number {
  if (!Number.isNaN(dayNumber(until))) return horizonUntil(prices, origin, dayNumber(until));
  return Object.hasOwn(SPAN_LABELS, days) ? spansOf(prices)[days as keyof Spans] : Number(days) || NaN;
}

/** Why the day shown is only the nearest to the one asked for. */
export type Miss = "too soon" | "too far";

export function chosenDay<T>(
  { days, prices, origin }: { days: T[]; prices: Dated; origin: number },
  params: DayParams,
): { ahead: T; miss?: Miss } {
  const last = days[days.length - 1];
  const horizon = horizonAsked(prices, origin, params);
  if (horizon === 0) return { ahead: days[0], miss: "too soon" };
  if (horizon > days.length) return { ahead: last, miss: "too far" };
  return { ahead: days[horizon - 1] ?? days[spansOf(prices).month - 1] ?? last };
}
