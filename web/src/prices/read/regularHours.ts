/** Keep the rows of a US share's regular session, and drop those before the open and after the close. */
import { XNYS } from "@spec/calendars.json";
import { regularHours as hours } from "@spec/inference.json";
import { groupBy, leastBy, upTo } from "../../support/lists";
import { median } from "../../support/sorted";
import { calendarFor, calendarOf, isoDate } from "../calendars";

interface Columns {
  days: Float64Array;
  times: Float64Array;
  volumes?: Float64Array;
}

const DAY_MINUTES = 1440;
const [OPEN, CLOSE] = [hours.openMinutes, XNYS.closeMinutes];
const OTHER_CLOSES: Record<string, number | undefined> = XNYS.otherCloses;
/** Hours by which a file's clock may be ahead of New York's, with the session still inside its day. */
const OFFSETS = upTo(18)
  .map((at) => at - 9)
  .sort((one, other) => Math.abs(one) - Math.abs(other));

const sumOf = <T>(items: T[], value: (item: T) => number) =>
  items.reduce((sum, item) => sum + value(item), 0);

/** Keep each day's rows that are inside the session. All are, unless some clearly are not. */
export function regularSession(
  byDay: number[][],
  columns: Columns,
  symbol: string,
  exchange?: string,
): number[][] {
  const { days, times, volumes } = columns;
  const [minuteOf, volumeOf] = [(row: number) => times[row] / 60, (row: number) => volumes?.[row] || 0];
  const some = (test: (row: number) => unknown) => byDay.some((own) => own.some(test));
  exchange ||= calendarOf(
    symbol,
    Int32Array.from(byDay, ([row]) => days[row]),
  );
  const hasLongDay = byDay.some(
    (own) => minuteOf(own[own.length - 1]) - minuteOf(own[0]) > CLOSE - OPEN + 60,
  );
  if ((exchange || calendarFor(symbol)) !== hours.exchange || !hasLongDay) return byDay;
  // An hourly bar at 9:00 holds the open.
  const opening = some((row) => minuteOf(row) % 60) ? OPEN : OPEN - (OPEN % 60);
  const [[earliest, latest], hasVolume] = [hours.extendedMinutes, some(volumeOf)];
  const isLocal = () =>
    some((row) => minuteOf(row) < opening - 60) &&
    !some((row) => minuteOf(row) < earliest || minuteOf(row) > latest);
  if (!hasVolume && !(exchange && isLocal())) return byDay;
  const sessions = clockOffsets(byDay, columns, opening).map((offset, at) => {
    const closing = OTHER_CLOSES[isoDate(days[byDay[at][0]])] ?? CLOSE;
    return { rows: byDay[at], start: opening + 60 * offset, end: closing + 60 * offset };
  });
  // A bar that is stamped with its end is thin at the open, and heavy at the close.
  const volumeAt = (edge: "start" | "end") =>
    sumOf(sessions, (day) => sumOf(day.rows, (row) => (minuteOf(row) === day[edge] ? volumeOf(row) : 0)));
  const isEndStamped = 4 * volumeAt("start") < volumeAt("end");
  const [thin, usual]: number[][] = [[], []];
  const kept = sessions.map(({ rows, start, end }) =>
    rows.filter((row) => {
      const minute = minuteOf(row);
      const isInside = isEndStamped ? minute > start && minute <= end : minute >= start && minute < end;
      (isInside ? usual : thin).push(volumeOf(row));
      return isInside;
    }),
  );
  const isClear = hasVolume ? 2 * median(thin) < median(usual) : usual.length;
  return isClear ? kept.filter((own) => own.length) : byDay;
}

/**
 * How many hours each day's clock is ahead of New York's, told by when the volume trades. Another clock may
 * move by an hour against New York's at a weekend, as summer time begins or ends.
 */
function clockOffsets(byDay: number[][], { days, times, volumes }: Columns, opening: number): number[] {
  const weeks = [...groupBy(byDay, ([row]) => Math.floor((days[row] + 3) / 7)).values()];
  const profiles = weeks.map((week) => {
    const shares = new Float64Array(DAY_MINUTES); // the week's volume by the minute of the day
    for (const own of week) {
      const total = sumOf(own, (row) => volumes?.[row] || 0);
      for (const row of own)
        shares[Math.floor(times[row] / 60) % DAY_MINUTES] += (volumes?.[row] ?? 0) / total || 0;
    }
    return shares;
  });
  const weight = (minute: number) => (minute < opening ? hours.earlyWeight : Number(minute > CLOSE));
  const misfit = (shares: Float64Array, offset: number) =>
    shares.reduce((sum, share, minute) => sum + share * weight(minute - 60 * offset), 0);
  const usual = leastBy(OFFSETS, (offset) => sumOf(profiles, (shares) => misfit(shares, offset)));
  const near = usual ? [usual, usual - 1, usual + 1] : [0];
  return weeks.flatMap((week, at) =>
    new Array<number>(week.length).fill(leastBy(near, (offset) => misfit(profiles[at], offset))),
  );
}
