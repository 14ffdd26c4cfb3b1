/** The rows of a US share's regular session, among those from before the open and after the close. */
import { XNYS } from "@spec/calendars.json";
import { regularHours as hours } from "@spec/inference.json";
import { groupBy, leastBy, upTo } from "../../support/lists";
import { median } from "../../support/sorted";
import { calendarFor, calendarOf, isoDate } from "../calendars";

export interface Bar {
  day: number;
  minute: number;
  volume: number;
}

const [OPEN, CLOSE] = [hours.openMinutes, XNYS.closeMinutes];
const OTHER_CLOSES: Record<string, number | undefined> = XNYS.otherCloses;
/** Hours by which a file's clock may be ahead of New York's, with the session still inside its day. */
const OFFSETS = upTo(18)
  .map((at) => at - 9)
  .sort((one, other) => Math.abs(one) - Math.abs(other));

const sumOf = <T>(items: T[], value: (item: T) => number) =>
  items.reduce((sum, item) => sum + value(item), 0);

/** Which of the bars, oldest first, are inside the session. Undefined unless they clearly have extended hours. */
export function regularSession(bars: Bar[], symbol: string, exchange?: string): boolean[] | undefined {
  const byDay = groupBy(bars, ({ day }) => day);
  const days = [...byDay.values()];
  exchange ||= calendarOf(symbol, Int32Array.from(byDay.keys()));
  const hasLongDay = days.some((own) => own[own.length - 1].minute - own[0].minute > CLOSE - OPEN + 60);
  if ((exchange || calendarFor(symbol)) !== hours.exchange || !hasLongDay) return undefined;
  const opening = bars.some(({ minute }) => minute % 60) ? OPEN : OPEN - (OPEN % 60); // an hourly bar at 9:00 holds the open
  const [earliest, latest] = hours.extendedMinutes;
  const hasVolume = bars.some(({ volume }) => volume);
  const isLocal =
    bars.some(({ minute }) => minute < opening - 60) &&
    bars.every(({ minute }) => minute >= earliest && minute <= latest);
  if (!hasVolume && !(exchange && isLocal)) return undefined;
  const offsets = clockOffsets(days, opening);
  const local = days.flatMap((own, at) => {
    const closing = OTHER_CLOSES[isoDate(own[0].day)] ?? CLOSE;
    return own.map(({ minute, volume }) => ({ minute: minute - 60 * offsets[at], volume, closing }));
  });
  // A bar that is stamped with its end is thin at the open, and heavy at the close.
  const atOpen = sumOf(local, ({ minute, volume }) => (minute === opening ? volume : 0));
  const isEndStamped =
    4 * atOpen < sumOf(local, ({ minute, volume, closing }) => (minute === closing ? volume : 0));
  const inside = local.map(({ minute, closing }) =>
    isEndStamped ? minute > opening && minute <= closing : minute >= opening && minute < closing,
  );
  const [thin, usual] = [false, true].map((side) =>
    median(bars.flatMap(({ volume }, at) => (inside[at] === side ? volume : []))),
  );
  return (hasVolume ? 2 * thin < usual : inside.includes(true)) ? inside : undefined;
}

/**
 * How many hours each day's clock is ahead of New York's, told by when the volume trades. Another clock may
 * move by an hour against New York's at a weekend, as summer time begins or ends.
 */
function clockOffsets(days: Bar[][], opening: number): number[] {
  const weight = (minute: number) => (minute < opening ? hours.earlyWeight : Number(minute > CLOSE));
  const misfit = (some: Bar[][], offset: number) =>
    sumOf(
      some,
      (own) =>
        sumOf(own, ({ minute, volume }) => volume * weight(minute - 60 * offset)) /
        (sumOf(own, ({ volume }) => volume) || 1),
    );
  const usual = leastBy(OFFSETS, (offset) => misfit(days, offset));
  const near = usual ? [usual, usual - 1, usual + 1] : [0];
  return [...groupBy(days, ([{ day }]) => Math.floor((day + 3) / 7)).values()].flatMap((week) =>
    new Array<number>(week.length).fill(leastBy(near, (offset) => misfit(week, offset))),
  );
}
