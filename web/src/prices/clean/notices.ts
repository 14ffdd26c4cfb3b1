/** Note gaps, halts and unfinished days. Nothing is changed, since a filled-in price would be made up. */
import { gapDays, idleRows, partDay, staleRows, usual } from "@spec/cleaning.json";
import { isoDate } from "../calendars";
import { messageFor } from "../messages";
import type { Repair } from "../prices";
import { pick, addRepair, rowsWhere, type Bars } from "./bars";
import { againstUsual, JUMP, rangeAgainstUsual } from "./usual";

const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, value), 0);

export function noticeGaps({ days }: Bars, repairs: Repair[]): void {
  const gaps = rowsWhere(days.length, (row) => days[row] - days[row - 1] > gapDays);
  addRepair(repairs, "gap", pick(days, gaps), {
    days: largest(gaps.map((row) => days[row] - days[row - 1])),
  });
}

/** Note the runs of equal closes, and doubt one that lasts to the end. */
export function noticeStandstills({ days, high, low, close, volume }: Bars, repairs: Repair[]): void {
  const last = days.length - 1;
  const ends = rowsWhere(last, (row) => close[row] !== close[row + 1]);
  const lengths = ends.map((row, run) => row - (ends[run - 1] ?? -1));
  const stale = ends.filter((_, run) => lengths[run] >= staleRows);
  addRepair(repairs, "stale", pick(days, stale), { days: largest(lengths) });
  const since = (ends.at(-1) ?? -1) + 1;
  const idle = volume[last] === 0 && volume[since] > 0 && !(high[last] > low[last]);
  if (days.length - since >= (idle ? idleRows : staleRows)) {
    const message = messageFor("halted", { date: isoDate(days[since]) });
    repairs.push({ kind: "halted", date: isoDate(days[last]), message, doubtful: true });
  }
}

/** Doubt a last bar that traded far less, in a narrower range, than the days before it. */
export function noticePartDay(bars: Bars, repairs: Repair[]): void {
  const { close, adj_close: adjusted } = bars;
  const last = close.length - 1;
  const [start, volume] = [Math.max(0, last - usual.rows), againstUsual(bars.volume, last)];
  const rescaled = Math.log(((adjusted[start] / close[start]) * close[last]) / adjusted[last]);
  // A thinly traded stock has many such days, and a reverse split shrinks the volume.
  const asQuiet = bars.volume.subarray(start, last).filter((traded) => traded <= bars.volume[last]).length;
  if (!(volume < Math.log(partDay.volume)) || asQuiet > partDay.asQuiet || rescaled > JUMP) return;
  const wide = rangeAgainstUsual(bars, last) > Math.log(partDay.range);
  if (!wide || volume < Math.log(partDay.volumeAlone)) {
    addRepair(repairs, "partDay", [bars.days[last]], { share: Math.round(100 * Math.exp(volume)) });
  }
}
