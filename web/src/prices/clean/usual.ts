/** Measure the usual volatility, volume and range before a row, to judge that row by. */
import { recentRows, smallestJump, ticks, usual as USUAL } from "@spec/cleaning.json";
import type { Bars } from "./bars";

export const JUMP = smallestJump;

/** The root mean square of the returns before the row, jumps aside. */
export function recentVolatility(returns: Float64Array, row: number): number {
  const moves = returns.subarray(Math.max(1, row - USUAL.rows), row).filter((move) => Math.abs(move) < JUMP);
  if (moves.length < USUAL.minMoves) return USUAL.unknownMove;
  const squares = moves.reduce((sum, move) => sum + move ** 2, 0);
  return Math.max(Math.sqrt(squares / moves.length), USUAL.leastMove);
}

/** The log of the median of `rows` values from the row on, over that of those before; NaN if unknown. */
export function againstUsual(values: Float64Array, row: number, rows = 1): number {
  const sorted = (start: number, end: number) =>
    values
      .subarray(start, end)
      .filter((value) => value > 0)
      .sort();
  const median = (some: Float64Array) => (some[(some.length - 1) >> 1] + some[some.length >> 1]) / 2;
  const earlier = sorted(Math.max(0, row - USUAL.rows), row);
  return earlier.length >= USUAL.minValues
    ? Math.log(median(sorted(row, row + rows)) / median(earlier))
    : NaN;
}

/** The day's log range over the usual, as `againstUsual` gives it. */
export function rangeAgainstUsual({ high, low }: Bars, row: number): number {
  const start = Math.max(0, row - USUAL.rows);
  const logRanges = high.subarray(start, row + 1).map((top, at) => Math.log(top / low[start + at]));
  return againstUsual(logRanges, row - start);
}

/** Whether the day traded so much that its prices are borne out. */
export const hasHeavyVolume = ({ volume }: Bars, row: number): boolean =>
  againstUsual(volume, row) > Math.log(USUAL.busyVolume);

/** Whether two prices are only a few of the smallest steps that the close takes around the row apart. */
export function isFewTicks({ close }: Bars, row: number, price: number, other: number): boolean {
  const near = close.subarray(Math.max(0, row - ticks.rows), row + recentRows);
  const tick = near.reduce(
    (least, one, at) => Math.min(least, Math.abs(one - near[at - 1]) || least),
    Infinity,
  );
  return tick <= Math.min(ticks.largest, 2 * price, 2 * other) && Math.abs(price - other) < ticks.few * tick;
}
