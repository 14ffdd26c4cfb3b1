/** Choose the rows to keep, and refuse those that are not daily prices. */
import { intraday, maxRows, negative, periods, sparse } from "@spec/cleaning.json";
import { DAY_MS, isoDate } from "../calendars";
import { refusal } from "../messages";
import type { Repair } from "../prices";
import { pick, addRepair, rowsWhere, take, without, type Bars } from "./bars";

/** Leave out dates after today in UTC. No exchange, however far east, has closed on one. */
export function keepPast(symbol: string, bars: Bars, repairs: Repair[]): Bars {
  const { days } = bars;
  const today = Date.now() / DAY_MS;
  if (days[0] > today) throw refusal("allFuture", { symbol, first: isoDate(days[0]) });
  const future = rowsWhere(days.length, (row) => days[row] > today);
  addRepair(repairs, "future", pick(days, future));
  return without(bars, future);
}

export function keepPriced(symbol: string, bars: Bars, repairs: Repair[]): Bars {
  const { days, close } = bars;
  const priced = rowsWhere(days.length, (row) => close[row] > 0);
  if (!priced.length) throw refusal("noPrices", { symbol });
  if (priced.length === days.length) return bars;
  const blank = rowsWhere(days.length, (row) => Number.isNaN(close[row]));
  requirePositive(symbol, without(bars, blank));
  // A dividend or a split has a row of its own beside the day's prices, and nothing is missing then.
  const missing = new Set(pick(days, blank));
  for (const row of priced) missing.delete(days[row]);
  const nonPositive = days.filter((_, row) => close[row] <= 0);
  addRepair(repairs, "missing", [...missing]);
  addRepair(repairs, "nonPositive", nonPositive);
  return take(bars, priced);
}

export function keepOneADay(symbol: string, bars: Bars, repairs: Repair[]): Bars {
  const { days, close } = bars;
  const repeated = rowsWhere(days.length, (row) => days[row] === days[row + 1]);
  const count = days.length - repeated.length;
  const differing = count + repeated.filter((row) => close[row] !== close[row + 1]).length;
  if (differing >= Math.max(intraday.minRows, intraday.rowsPerDay * count)) {
    throw refusal("intraday", { symbol });
  }
  if (count > maxRows) throw refusal("tooLong", { symbol });
  addRepair(repairs, "duplicate", pick(days, repeated));
  return without(bars, repeated);
}

/** Refuse bars that come at a regular longer step. A thinly traded stock's come at no regular one. */
export function requireDaily(symbol: string, days: Int32Array): void {
  const recent = days.subarray(-sparse.recentRows);
  const steps = recent.subarray(1).map((day, row) => day - recent[row]);
  const usual = steps.slice().sort()[(steps.length - 1) >> 1];
  if (recent.length < sparse.minRows || usual === 1) return;
  const mostly = (least: number, most: number) =>
    steps.filter((step) => step >= least && step <= most).length >= sparse.share * steps.length;
  for (const [period, least, most] of periods as [string, number, number][]) {
    if (mostly(least, most)) throw refusal("notDaily", { symbol, period });
  }
  // A weekend lengthens or shortens a step that is counted in trading days.
  if (steps.length >= sparse.minSteps && !steps.subarray(0, -1).includes(1) && mostly(usual - 2, usual + 2)) {
    throw refusal("everyFewDays", { symbol, days: usual });
  }
}

/** Refuse returns, whose sign keeps changing, and a yield or a spread that goes below zero. */
function requirePositive(symbol: string, { days, close }: Bars): void {
  const changes = rowsWhere(close.length - 1, (row) => close[row] < 0 !== close[row + 1] < 0).length;
  if (changes > Math.max(2 * negative.strays, negative.signChanges * close.length)) {
    throw refusal("notPrices", { symbol });
  }
  const since = close.findLastIndex((value) => value > 0) + 1;
  if (close.subarray(since).filter((value) => value < 0).length >= negative.strays) {
    throw refusal("belowZero", { symbol, date: isoDate(days[since]) });
  }
  if (close.filter((value) => value < 0).length > Math.max(negative.strays, negative.share * close.length)) {
    throw refusal("oftenBelowZero", { symbol });
  }
}
