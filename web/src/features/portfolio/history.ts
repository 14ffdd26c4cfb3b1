/** The days that holdings share, and how they moved on them. */
import type { Prices } from "../../prices/prices";

export type History = Pick<Prices, "calendar" | "days" | "adjClose">;

export const WINDOW = 250;
export const FEWEST_COMMON_DAYS = 60;
/** Exchanges close at different hours, so one day's news lands on different dates. A week holds it all. */
const SPAN_ACROSS_EXCHANGES = 5;

/** How many of the sorted values are under `value`. */
export function countBelow(sorted: ArrayLike<number>, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A day's change in the adjustment is a dividend up to this ratio, and a split from there: the smallest usual one is 11 for 10. */
const LEAST_SPLIT = 1.09;

/** The quoted close of a row, for a share as it is today: later splits are applied, and later dividends are not. */
export function closeOfTodaysShare(
  { close, adjClose }: Pick<Prices, "close" | "adjClose">,
  row: number,
): number {
  let price = close[row];
  for (let later = row + 1; later < close.length; later++) {
    const step = close[later] / adjClose[later] / (close[later - 1] / adjClose[later - 1]);
    if (Math.max(step, 1 / step) > LEAST_SPLIT) price *= step;
  }
  return price;
}

function shared(days: Int32Array, others: Int32Array): Int32Array {
  let row = 0;
  return days.filter((day) => {
    while (others[row] < day) row++;
    return others[row] === day;
  });
}

export const commonDays = (histories: History[]): Int32Array =>
  histories.map(({ days }) => days).reduce(shared);

/** As many of the histories as share enough days: those that reach the busiest end, the longest first. */
export function overlapping<T extends History>(histories: T[]): T[] {
  const ends = [...new Set(histories.map(({ days }) => days[days.length - 1]))].sort((a, b) => b - a);
  const reaching = (end: number) =>
    histories.filter(({ days }) => days[days.length - 1] >= end && days[FEWEST_COMMON_DAYS - 1] <= end);
  const candidates = ends.map(reaching).reduce((best, next) => (next.length > best.length ? next : best), []);
  if (!candidates.length) return histories.slice(0, 1);
  const chosen = new Set<T>();
  let common: Int32Array | undefined;
  for (const history of candidates.sort((a, b) => b.days.length - a.days.length)) {
    const narrowed = shared(common ?? history.days, history.days);
    if (narrowed.length < FEWEST_COMMON_DAYS) continue;
    common = narrowed;
    chosen.add(history);
  }
  return histories.filter((history) => chosen.has(history));
}

/** Each history's log returns over the last common days, `span` of those days at a time. */
export function commonReturns(histories: History[]): { days: Int32Array; span: number; returns: number[][] } {
  const days = commonDays(histories).slice(-WINDOW);
  // Where no exchange is known, trading on just the same days stands for it.
  const exchangeOf = (history: History) =>
    history.calendar || history.days.slice(countBelow(history.days, days[0])).join();
  const span = new Set(histories.map(exchangeOf)).size > 1 ? SPAN_ACROSS_EXCHANGES : 1;
  const returns = histories.map((history) => {
    const closes = Array.from(days, (day) => history.adjClose[countBelow(history.days, day)]);
    return closes.slice(span).map((close, row) => Math.log(close / closes[row]));
  });
  return { days, span, returns };
}
