/** The days ahead that call for a mark on the chart and a sentence under it. */
import { dayNumber } from "../../prices/calendars";
import type { Report } from "../../prices/prices";
import { formatDay, formatNumber } from "../../ui/format";
import { reportInWords } from "../following/words";
import { isLatest, type Shown } from "./shown";

export interface MarkedDay {
  /** The trading day that should move most. */
  day: number;
  /** Its move, as a multiple of an ordinary day's. Without one, the model expects nothing unusual. */
  size?: number;
  report?: Report;
}

/** The reports whose move is still to come. One after the last close is among them. */
export function reportsAhead(shown: Shown): Report[] {
  const today = shown.prices.days[shown.origin];
  const isAhead = ({ last, time }: Report) => dayNumber(last) + Number(time === "after") > today;
  return isLatest(shown) ? (shown.prices.earnings ?? []).filter(isAhead) : [];
}

/** Those up to `horizon`, soonest first. */
export function bigDaysOf(shown: Shown, horizon: number): MarkedDay[] {
  const days = shown.days.slice(0, horizon);
  return reportsAhead(shown).flatMap((report) => {
    const moved = days.find(({ day }) => day >= dayNumber(report.first) + Number(report.time === "after"));
    return moved ? { day: moved.day, report } : [];
  });
}

export const nameOf = ({ report }: MarkedDay): string =>
  !report ? "Big day?" : report.first === report.last ? "Earnings" : "Earnings?";

export function bigDayInWords({ day, size, report }: MarkedDay): [what: string, effect: string] {
  const what = report
    ? reportInWords(report)
    : `A big day is likely around ${formatDay(day, { year: false })}.`;
  if (!size) return [what, "This forecast is no wider for it, so allow for a larger move."];
  const effect = `Expect about ${formatNumber(size, 1)} times an ordinary day's move`;
  return [what, report ? `${effect}.` : `${effect}. Past big days, such as earnings, came at this rhythm.`];
}
