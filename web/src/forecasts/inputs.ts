/** A model's inputs, by the names on its card. Each holds only what was known at its origin. */
import contract from "@spec/contract.json";
import { DAY_MS, dayNumber, weekday } from "../prices/calendars";
import type { Prices } from "../prices/prices";
import type { Delayed } from "./extras";
import { sessionsAfter } from "./horizons";
import type { Shapes } from "./signature";
import { cutWindow, logBars, weekdaySteps, withHolidays } from "./windows";
import { countBelow } from "../support/sorted";

const TIMES_OF_DAY = { before: 0, after: 1, unknown: contract.missing };

/** Write one origin's input into an array of zeros. */
export type Fill = (origin: number, into: Float32Array) => void;

/** Where a range starts and stops among `days`. One that holds none of them takes the day after. */
function spanOf(days: ArrayLike<number>, { first, last }: { first: number; last: number }) {
  const start = countBelow(days, first);
  return [start, Math.max(countBelow(days, last + 1), start + 1)] as const;
}

/** A `Fill` for each of the shapes, in their order, for any origins from the row `first` on. */
export function inputsOf(prices: Prices, shapes: Shapes, extras: Delayed[] = [], first = 0): Fill[] {
  const { days } = prices;
  const { earnings } = prices.security;
  const window = Math.max(shapes.bars?.[1] ?? 0, shapes.weekdays?.[1] ?? 0);
  const rows = logBars(prices, extras, Math.max(first + 1 - window, 0));
  const [bars, places] = shapes.weekdays ? withHolidays(rows, days) : [rows, days.map((_, row) => row)];
  const lastDay = days[days.length - 1];

  // The trading days after the first origin go by the calendar. The rows would give a halt away.
  const ahead = Math.max(shapes.calendar?.[1] ?? 0, earnings.length && (shapes.coming_reports?.[0] ?? 0));
  const known = Math.min(Math.max(first, contract.minRows - 1), days.length - 1);
  const sessions = ahead ? sessionsAfter(prices, known, lastDay - days[known] + ahead) : [];
  const nextSession = (origin: number) => countBelow(sessions, days[origin] + 1);

  const timeline = earnings.length ? [...days, ...sessions.filter((day) => day > lastDay)] : [];
  const reports = earnings.map((report) => {
    const range = { first: dayNumber(report.first), last: dayNumber(report.last) };
    const [start, stop] = spanOf(timeline, range);
    return { ...range, start, stop, share: 1 / (stop - start), time: TIMES_OF_DAY[report.time] };
  });
  const shares = new Float32Array(bars[0].length);
  for (const { last, start, stop, share } of reports) {
    if (last >= days[0]) for (const place of places.subarray(start, stop)) shares[place] = share;
  }

  let place = 0;
  const calendar = [
    sessions.map((day, i) => (place += i && weekdaySteps(sessions[i - 1], day))),
    sessions.map(weekday),
    sessions.map((day) => new Date(day * DAY_MS).getUTCDate()),
    sessions.map((day) => new Date(day * DAY_MS).getUTCMonth() + 1),
  ].map((facts) => Float32Array.from(facts));

  const cutBars: Fill = (origin, into) => cutWindow(bars, places[origin], into);
  const byName: Record<string, Fill> = {
    bars: cutBars,
    weekdays: cutBars,
    past_reports: (origin, into) => cutWindow([shares], places[origin], into, 0),
    // Reports after the next had not been announced at the origin.
    coming_reports(origin, into) {
      const next = reports.find(({ last }) => last > days[origin]);
      if (!next) return;
      const [start, stop] = spanOf(sessions, next).map((end) => Math.max(end - nextSession(origin), 0));
      into.fill(next.share, start, stop);
    },
    // Earnings on a day without trading come before the next session, whatever their time.
    report_time(origin, into) {
      const next = reports.find(({ last }) => last >= days[origin]);
      const isClosed =
        next && next.first > days[origin] && sessions[countBelow(sessions, next.first)] > next.last;
      into[0] = isClosed ? TIMES_OF_DAY.before : (next?.time ?? contract.missing);
    },
    calendar(origin, into) {
      const [count, start] = [shapes.calendar[1], nextSession(origin)];
      cutWindow(calendar, start + count - 1, into);
      const shift = weekdaySteps(days[origin], sessions[start]) - into[0];
      for (let i = 0; i < count; i++) into[i] += shift;
    },
  };
  return Object.keys(shapes).map((name) => {
    if (Object.hasOwn(byName, name)) return byName[name];
    throw new Error(`This model takes an input, ${name}, of a newer tickercast.`);
  });
}
