/** The days that holdings share, and their prices on any day. */
import contract from "@spec/contract.json";
import { oldestPriceDays } from "@spec/risk.json";
import type { Dated, Prices } from "../prices/prices";
import { splitOn } from "../prices/quotedSplits";
import { countBelow } from "../support/sorted";

export type PriceSeries = Dated & Pick<Prices, "adjClose">;

/** As many as a forecast needs. */
export const FEWEST_COMMON_DAYS = contract.minRows;
/** A holiday week leaves a price this old. An older one says nothing of the day. */
export const OLDEST_PRICE_DAYS = oldestPriceDays;

/** The last adjusted close by a day. NaN if there is none, or it is more than `oldest` days old. */
export function closeOn({ days, adjClose }: PriceSeries, day: number, oldest = OLDEST_PRICE_DAYS): number {
  const row = countBelow(days, day + 1) - 1;
  return day - days[row] <= oldest ? adjClose[row] : NaN;
}

/** The quoted close of a row, for a share as it is today: later splits are applied, and later dividends are not. */
export function closeOfTodaysShare(prices: Pick<Prices, "close" | "adjClose">, row: number): number {
  let price = prices.close[row];
  for (let later = row + 1; later < prices.close.length; later++) price *= splitOn(prices, later);
  return price;
}

function shared(days: Int32Array, others: Int32Array): Int32Array {
  let row = 0;
  return days.filter((day) => {
    while (others[row] < day) row++;
    return others[row] === day;
  });
}

export const commonDays = (histories: PriceSeries[]): Int32Array =>
  histories.map(({ days }) => days).reduce(shared);

/** As many of the histories as share enough days: those that reach the busiest end, the longest first. */
export function overlapping<T extends PriceSeries>(histories: T[]): T[] {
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
