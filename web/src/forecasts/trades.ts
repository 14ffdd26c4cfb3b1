/** A trade's odds and results. The twin of forecasts/trades.py. */

import type { DailyQuantiles } from "./dailyQuantiles";
import { firstTouchAfter } from "./entries";
import { firstTouch, touchOdds } from "./touches";

export interface Trade {
  /** The price that it waits for. Without one, it opens at the last close. */
  entry?: number;
  /** Above the entry, it means a short. */
  stop: number;
  target: number;
  shares: number;
}

/** A trade's odds and results. Money is for the whole position, from its entry. */
export interface TradePlan {
  short: boolean;
  shares: number;
  cost: number;
  /** The odds that the entry is reached. The next three are those of a trade that does open. */
  entered: number;
  stopFirst: number;
  targetFirst: number;
  neither: number;
  lossAtStop: number;
  /** The average, with gaps past the entry and the stop, and the dividends paid or received by then. */
  lossIfStopped: number;
  gainAtTarget: number;
  /** What the position receives if it is held to the last day. It is negative for a short, who pays. */
  dividends: number;
}

/** Work out a trade's odds and results. Its stop and its target lie on opposite sides of the entry. */
export function planTrade(daily: DailyQuantiles, trade: Trade, horizon: number): TradePlan {
  const { entry = daily.close, stop, target, shares } = trade;
  const from = (price: number) => Math.abs(price - entry);
  const first = trade.entry
    ? firstTouchAfter(daily, entry, stop, target, horizon)
    : firstTouch(daily, stop, target, horizon);
  const held = stop > entry ? -shares : shares;
  return {
    short: stop > entry,
    shares,
    cost: shares * entry,
    entered: trade.entry ? touchOdds(daily, entry, horizon) : 1,
    stopFirst: first.stop,
    targetFirst: first.target,
    neither: first.neither,
    lossAtStop: shares * from(stop),
    lossIfStopped: held * (entry - first.fill - first.dividends),
    gainAtTarget: shares * from(target),
    dividends: daily.dividends.slice(0, horizon).reduce((sum, amount) => sum + held * amount, 0),
  };
}
