/** The days ahead that call for a mark on the chart and a sentence under it. */
import { isoDate } from "../../prices/calendars";
import { isNear, timing } from "../../prices/earnings";
import type { EarningsDate } from "../../prices/security";
import { dayOf, formatDay, formatNumber, formatShortDay } from "../../ui/format";
import type { DailyForecast } from "../../engine/dailyForecast";
import { isLatest } from "../../forecasts/quoted";

export interface MarkedDay {
  /** The trading day that should move most. */
  day: number;
  name: "Earnings" | "Likely earnings" | "Volatile day";
  /** Its move, as a multiple of an ordinary day's. Without one, the model expects nothing unusual. */
  size?: number;
  earnings?: EarningsDate;
}

const TIMES = { before: ", before the open", after: ", after the close", unknown: "" };

export function earningsInWords({ first, last, time }: EarningsDate): string {
  const [from, to] = [first, last].map((date) =>
    formatDay(dayOf(date), { weekday: first === last, year: false }),
  );
  return first === last
    ? `Earnings on ${from}${TIMES[time]}.`
    : `Earnings expected between ${from} and ${to}.`;
}

/** Indices, currencies, futures and coins report no earnings. */
export const hasEarnings = ({ prices }: Pick<DailyForecast, "prices">): boolean =>
  ["stock", ""].includes(prices.security.kind) && !prices.security.exchange.startsWith("24/");

/** The earnings whose move may be still to come. */
export function earningsAhead(forecast: DailyForecast): EarningsDate[] {
  const { days, security } = forecast.prices;
  return isLatest(forecast)
    ? security.earnings.filter((earnings) => timing(earnings, days[forecast.origin]) !== "before")
    : [];
}

/** The earnings that may come by `horizon`, and after them the model's other big days up to then. */
export function markedDays(forecast: DailyForecast, horizon: number): MarkedDay[] {
  const days = forecast.days.slice(0, horizon).map(({ day }) => day);
  const known = new Set([
    ...earningsAhead(forecast),
    ...forecast.bigDays.flatMap((big) => big.earnings ?? []),
  ]);
  const dated = [...known].flatMap((earnings): MarkedDay[] => {
    const possible = days.filter(
      (day, at) => timing(earnings, day) !== "after" && !(at && timing(earnings, days[at - 1]) === "before"),
    );
    const big = forecast.bigDays.find((one) => one.earnings === earnings);
    const day = possible.find((one) => one === big?.day) ?? possible.at(0);
    const name = earnings.first === earnings.last ? "Earnings" : "Likely earnings";
    return day === undefined ? [] : [{ day, name, size: big?.size, earnings }];
  });
  const guessed = forecast.bigDays
    .filter(({ day, earnings }) => !earnings && days.includes(day))
    .map(({ day, size }): MarkedDay => ({ day, size, name: nameOfGuess(forecast, day) }));
  return [...dated, ...guessed];
}

/** A big day is put down to earnings only if that quarter's date is not known to be another. */
export function nameOfGuess(forecast: Pick<DailyForecast, "prices">, day: number): MarkedDay["name"] {
  const guess: EarningsDate = { first: isoDate(day), last: isoDate(day), time: "unknown" };
  const isTaken = forecast.prices.security.earnings.some((earnings) => isNear(earnings, guess));
  return hasEarnings(forecast) && !isTaken ? "Likely earnings" : "Volatile day";
}

/** Say what is marked up to `horizon`. A known date leads, and is told even if it falls later. */
export function markedDaysInWords(forecast: DailyForecast, horizon: number): { lead?: string; rest: string } {
  const marked = markedDays(forecast, horizon);
  const main = marked.at(0);
  const next = earningsAhead(forecast).at(0);
  const later = next && !main?.earnings ? `${earningsInWords(next)} That falls after this date.` : "";
  if (!main) return { rest: later || "No earnings date is known." };

  const { name, earnings } = main;
  const others = marked
    .slice(1)
    .map(({ day }) => day)
    .sort((a, b) => a - b);
  const isUnsure = earnings && timing(earnings, forecast.days[horizon - 1].day) === "perhaps";
  const rest = [
    isUnsure && "That may fall before this date's close, or after it.",
    effectInWords(forecast, main),
    others.length > 0 && `Larger moves may also come around ${others.map(formatShortDay).join(", ")}.`,
    later,
  ];
  return {
    lead: earnings ? earningsInWords(earnings) : `${name} around ${formatShortDay(main.day)}.`,
    rest: rest.filter(Boolean).join(" "),
  };
}

function effectInWords({ model, spot, days }: DailyForecast, { day, size, earnings }: MarkedDay): string {
  if (size) {
    const reason = earnings ? "" : ", going by when past large moves came";
    return `The range allows for ${formatNumber(size, 1)} times an ordinary day's move${reason}.`;
  }
  if (!("coming_reports" in model.card.inputs))
    return "This model doesn't use the date, so allow for a larger move.";
  return spot && day === days[0].day
    ? "Your price now has that move in it, so it isn't counted again."
    : "The range allows for it.";
}
