/** Leave out the last row of a table that was saved while the market was open, since it has no close yet. */
import { calendarOf, isoDate, secondsToClose } from "../calendars";
import type { RawRows } from "../clean";
import { pick, rowsWhere } from "../clean/bars";
import { messageFor } from "../messages";
import type { Repair } from "../prices";
import { DAY } from "./dates";

/**
 * Leave out a last row that was saved before its day had closed. `saved` is a Unix time. Where the exchange
 * is unknown so is its close, and the row is only doubted.
 */
export function withoutUnfinished(
  symbol: string,
  rows: RawRows,
  saved: number,
  exchange?: string,
): [RawRows, Repair[]] {
  const days = Int32Array.from(rows.days).sort();
  const last = days[days.length - 1];
  if (days[0] === last || Math.abs(saved / DAY - last) > 2) return [rows, []];
  const calendar = exchange || calendarOf(symbol, Int32Array.from(new Set(days)));
  const seconds = secondsToClose(calendar, last, saved);
  // Copying and unpacking can give a file any older time, which says nothing of its last day.
  if (seconds <= 0 || seconds > DAY) return [rows, []];
  const date = isoDate(last);
  const message = messageFor(calendar ? "unfinished" : "maybeUnfinished", { date });
  const kept = rowsWhere(days.length, (row) => !calendar || rows.days[row] < last);
  const columns = Object.entries(rows).map(([name, values]) => [name, pick(values, kept)]);
  return [Object.fromEntries(columns) as RawRows, [{ kind: "unfinished", date, message, doubtful: true }]];
}
