/** Every asset's price on every calendar day of the past, with stand-ins where it had none. */
import { worstStretch } from "@spec/risk.json";
import type { Asset } from "./assets";
import { sensitivityOf } from "./market";
import { type PriceSeries, OLDEST_PRICE_DAYS } from "./series";

export interface Past {
  /** The day of the first close. */
  first: number;
  /** For each asset and day, on a scale of its own. */
  closes: Float64Array[];
  /** For each asset and day, whether that is its own price. */
  isOwn: Uint8Array[];
  /** The market's first and last day. Outside them, the other securities' average move stands in. */
  marketDays: [number, number];
  /** As `sensitivityOf` gives. Zero for a currency, which stays still where it has no rates. */
  sensitivities: number[];
}

/** NaN on days that the history doesn't cover. */
function dailyLogs({ days, adjClose }: PriceSeries, first: number, length: number): Float64Array {
  const logs = new Float64Array(length).fill(NaN);
  for (let row = 0; row < days.length; row++) {
    const day = days[row];
    const end = days[row + 1] - day <= OLDEST_PRICE_DAYS ? days[row + 1] : day + 1;
    const log = Math.log(adjClose[row]);
    for (let at = Math.max(day - first, 0); at < end - first; at++) logs[at] = log;
  }
  return logs;
}

/** Each day's average move among those that have one. */
function averageMoves(logs: Float64Array[], length: number): Float64Array {
  const [totals, counts] = [new Float64Array(length), new Float64Array(length)];
  for (const own of logs) {
    for (let day = 1; day < length; day++) {
      const move = own[day] - own[day - 1];
      if (Number.isNaN(move)) continue;
      totals[day] += move;
      counts[day]++;
    }
  }
  return totals.map((total, day) => total / counts[day]);
}

/** Closes that follow `moveOn` back from the first known day, and forwards through every later gap. */
function filled(logs: Float64Array, moveOn: (day: number) => number): Float64Array {
  const all = logs.slice();
  const start = Math.max(all.findIndex(Number.isFinite), 0);
  all[start] ||= 0;
  for (let day = start; day > 0; day--) all[day - 1] = all[day] - moveOn(day);
  for (let day = start + 1; day < all.length; day++)
    if (Number.isNaN(all[day])) all[day] = all[day - 1] + moveOn(day);
  for (let day = 0; day < all.length; day++) all[day] = Math.exp(all[day]);
  return all;
}

function areKnown(logs: Float64Array): Uint8Array {
  const marks = new Uint8Array(logs.length);
  for (let day = 0; day < logs.length; day++) marks[day] = Number.isNaN(logs[day]) ? 0 : 1;
  return marks;
}

export function pastOf(assets: Asset[], market: PriceSeries): Past {
  const marketDays: Past["marketDays"] = [market.days[0], market.days[market.days.length - 1]];
  const priced = assets.filter(({ days, isCurrency }) => days.length && !isCurrency);
  const last = Math.max(marketDays[1], ...priced.map(({ days }) => days[days.length - 1]));
  // Longer ago than this, few of today's holdings were the same business.
  const earliest = last - worstStretch.searchedDays;
  const first = Math.min(marketDays[0], ...priced.map(({ days }) => Math.max(days[0], earliest)));
  const length = last - first + 1;
  const logs = assets.map((asset) => dailyLogs(asset, first, length));
  const ofMarket = averageMoves([dailyLogs(market, first, length)], length);
  const ofSecurities = logs.filter((_, i) => !assets[i].isCurrency);
  const ofOthers = averageMoves(ofSecurities, length);
  const sensitivities = assets.map((asset) => (asset.isCurrency ? 0 : sensitivityOf(asset, market)));
  const standIn = (i: number) => (day: number) => {
    if (assets[i].isCurrency) return 0;
    return Number.isNaN(ofMarket[day]) ? ofOthers[day] || 0 : sensitivities[i] * ofMarket[day];
  };
  return {
    first,
    closes: logs.map((own, i) => filled(own, standIn(i))),
    isOwn: logs.map(areKnown),
    marketDays,
    sensitivities,
  };
}
