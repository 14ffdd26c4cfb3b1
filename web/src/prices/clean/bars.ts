/** The columns that the cleaning steps pass along, and their list of repairs. */
import { isoDate } from "../calendars";
import { countRows, DATES_NAMED, messageFor, someOf, type MessageKey, type Values } from "../messages";
import type { Repair } from "../prices";

export const NUMBER_ROLES = ["open", "high", "low", "close", "adj_close", "volume", "split"] as const;
export type NumberRole = (typeof NUMBER_ROLES)[number];
export type Bars = { days: Int32Array } & Record<NumberRole, Float64Array>;

/** The positions, below `length`, that pass a test. */
export function rowsWhere(length: number, test: (row: number) => boolean): number[] {
  const rows = [];
  for (let row = 0; row < length; row++) if (test(row)) rows.push(row);
  return rows;
}

export function pick(values: ArrayLike<number>, rows: number[]): Float64Array {
  const picked = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) picked[at] = values[rows[at]];
  return picked;
}

export function take(bars: Bars, rows: number[]): Bars {
  const taken = { ...bars, days: new Int32Array(pick(bars.days, rows)) };
  for (const role of NUMBER_ROLES) taken[role] = pick(bars[role], rows);
  return taken;
}

export function without(bars: Bars, rows: number[]): Bars {
  if (!rows.length) return bars;
  const leftOut = new Set(rows);
  const kept = rowsWhere(bars.days.length, (row) => !leftOut.has(row));
  return take(bars, kept);
}

/** Each row's log move from the row before, and 0 for the first. */
export const logReturns = (closes: Float64Array): Float64Array =>
  closes.map((close, row) => (row ? Math.log(close / closes[row - 1]) : 0));

/** Add one repair that names the days, latest first, on which this happened. With no days, add none. */
export function addRepair(
  repairs: Repair[],
  kind: MessageKey,
  when: ArrayLike<number>,
  values: Values = {},
): void {
  if (!when.length) return;
  const dates = Array.from(when).slice(-DATES_NAMED).reverse().map(isoDate);
  const message = messageFor(kind, {
    rows: countRows(when.length),
    dates: someOf(dates, when.length),
    ...values,
  });
  repairs.push({ kind, date: dates[0], message, doubtful: false });
}
