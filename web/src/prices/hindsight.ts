/**
 * Find the rows from which a backtest would forecast with later knowledge. The twin of prices/hindsight.py.
 */
import { recentRows } from "@spec/cleaning.json";
import { dayNumber } from "./calendars";
import type { Prices } from "./prices";

/** The days on which a doubtful split, now undone, was still recent and so was kept. */
export function rowsWithHindsight({
  days,
  repairs = [],
}: Pick<Prices, "days"> & Partial<Prices>): Set<number> {
  const splits = repairs.filter(({ kind, doubtful }) => kind === "split" && doubtful);
  const starts = splits.map(({ date }) => days.findIndex((day) => day >= dayNumber(date)));
  return new Set(starts.flatMap((start) => Array.from({ length: recentRows }, (_, since) => start + since)));
}
