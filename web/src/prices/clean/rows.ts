/** Which rows are kept, and whether they are daily bars at all. */
import rules from "@spec/cleaning.json";
import { refusal } from "../messages";
import type { Repair } from "../prices";
import { pick, report, rowsWhere, take, type Bars } from "./bars";

const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, value), 0);

export function keepPriced(symbol: string, bars: Bars, repairs: Repair[]): Bars {
  const { days, close } = bars;
  const priced = rowsWhere(days.length, (row) => close[row] > 0);
  if (!priced.length) throw refusal("noPrices", { symbol });
  if (close.filter((value) => value < 0).length > Math.max(2, rules.negativeShare * days.length)) {
    throw refusal("notPrices", { symbol });
  }
  // A dividend or a split has a row of its own beside the day's prices, and nothing is missing then.
  const missing = new Set(days.filter((_, row) => Number.isNaN(close[row])));
  if (missing.size) for (const row of priced) missing.delete(days[row]);
  report(repairs, "missing", [...missing]);
  report(
    repairs,
    "nonPositive",
    days.filter((_, row) => close[row] <= 0),
  );
  return take(bars, priced);
}

export function keepOneADay(symbol: string, bars: Bars, repairs: Repair[]): Bars {
  const { days, close } = bars;
  const repeated = rowsWhere(days.length, (row) => days[row] === days[row + 1]);
  const count = days.length - repeated.length;
  const differing = count + repeated.filter((row) => close[row] !== close[row + 1]).length;
  if (differing >= Math.max(rules.intraday.minRows, rules.intraday.rowsPerDay * count)) {
    throw refusal("intraday", { symbol });
  }
  if (count > rules.maxRows) throw refusal("tooLong", { symbol });
  report(repairs, "duplicate", pick(days, repeated));
  return take(
    bars,
    rowsWhere(days.length, (row) => days[row] !== days[row + 1]),
  );
}

/** Refuse bars that come at a regular longer step. A thinly traded stock's come at no regular one. */
export function requireDaily(symbol: string, days: Int32Array): void {
  const recent = days.subarray(-rules.sparse.recentRows);
  if (recent.length < rules.sparse.minRows) return;
  const steps = recent.subarray(1).map((day, row) => day - recent[row]);
  for (const [period, least, most] of rules.periods as [string, number, number][]) {
    if (steps.filter((step) => step >= least && step <= most).length >= rules.sparse.share * steps.length) {
      throw refusal("notDaily", { symbol, period });
    }
  }
}

/** Both are only reported: a halt is real, and any price put in its place would be made up. */
export function noticeGapsAndStaleRuns({ days, close }: Bars, repairs: Repair[]): void {
  const gaps = rowsWhere(days.length, (row) => days[row] - days[row - 1] > rules.gapDays);
  report(repairs, "gap", pick(days, gaps), { days: largest(gaps.map((row) => days[row] - days[row - 1])) });
  const starts = rowsWhere(days.length, (row) => close[row] !== close[row - 1]);
  const lengths = starts.map((row, run) => (starts[run + 1] ?? days.length) - row);
  const stale = starts.filter((_, run) => lengths[run] >= rules.staleRows);
  report(repairs, "stale", pick(days, stale), { days: largest(lengths) });
}
