/** The days ahead that call for a mark on the chart and a sentence under it. */
import { dayNumber } from "../../prices/calendars";
import type { EarningsDate } from "../../prices/security";
import { formatDay, formatNumber } from "../../ui/format";
import { reportInWords } from "../following/words";
import { isLatest, type Shown } from "./shown";

export interface MarkedDay {
  /** The trading day that should move most. */
  day: number;
  /** Its move, as a multiple of an ordinary day's. Without one, the model expects nothing unusual. */
  size?: number;
  report?: EarningsDate;
}

/** Indices, currencies, futures and coins report no earnings. */
export const canReport = ({ prices }: Shown): boolean =>
  !prices.security.exchange.startsWith("24/") && !/^\^|=/.test(prices.symbol);

/** A report after the close moves the day after its date. */
const dayMoved = (date: string, { time }: EarningsDate): number => dayNumber(date) + Number(time === "after");

/** The reports whose move is still to come. */
export function reportsAhead(shown: Shown): EarningsDate[] {
  const { days } = shown.prices;
  const { earnings } = shown.prices.security;
  return isLatest(shown)
    ? earnings.filter((report) => dayMoved(report.last, report) > days[shown.origin])
    : [];
}

/** The model's big days up to `horizon`, and the reports that it makes little of, soonest first. */
export function markedDays(shown: Shown, horizon: number): MarkedDay[] {
  const quiet = reportsAhead(shown).flatMap((report) => {
    const moved = shown.days.find(({ day }) => day >= dayMoved(report.first, report));
    return moved && !shown.bigDays.some((big) => big.report === report) ? { day: moved.day, report } : [];
  });
  const all: MarkedDay[] = [...shown.bigDays, ...quiet].sort((a, b) => a.day - b.day);
  const isRepeat = ({ report }: MarkedDay, i: number) => report && report === all[i - 1]?.report;
  return all.filter((marked, i) => marked.day <= shown.days[horizon - 1].day && !isRepeat(marked, i));
}

export const nameOf = ({ report }: MarkedDay): string =>
  !report ? "Big day?" : report.first === report.last ? "Earnings" : "Earnings?";

export function markedDayInWords(
  shown: Shown,
  { day, size, report }: MarkedDay,
): [what: string, effect: string] {
  const what = report
    ? reportInWords(report)
    : `A big day is likely around ${formatDay(day, { year: false })}.`;
  if (!size) {
    const takesDates = "coming_reports" in shown.model.card.inputs;
    return [
      what,
      takesDates
        ? "The range allows for it."
        : "This model doesn't use the date, so allow for a larger move.",
    ];
  }
  const effect = `The range allows for ${formatNumber(size, 1)} times an ordinary day's move`;
  const example = canReport(shown) ? ", such as earnings" : "";
  return [what, report ? `${effect}.` : `${effect}, going by the rhythm of past big days${example}.`];
}
