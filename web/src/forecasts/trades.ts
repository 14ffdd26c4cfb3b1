/** A trade's odds and results. The twin of forecasts/trades.py. */

import type { DailyQuantiles } from "./dailyQuantiles";
import { firstTouch } from "./touches";

export interface Trade {
  /** Above the last close, it means a short. */
  stop: number;
  target: number;
  shares: number;
}

/** A trade's odds and results. Money is for the whole position, entered at `close`. */
export interface TradePlan {
  short: boolean;
  shares: number;
  cost: number;
  stopFirst: number;
  targetFirst: number;
  neither: number;
  lossAtStop: number;
  /** The average, with gaps through the stop, and the dividends that were paid or received by then. */
  lossIfStopped: number;
  gainAtTarget: number;
  /** What the position receives if it is held to the last day. It is negative for a short, who pays. */
  dividends: number;
}

/** Work out a trade's odds and results. Its stop and its target lie on opposite sides of the price. */
export function planTrade(daily: DailyQuantiles, trade: Trade, horizon: number): TradePlan {
  const { stop, target, shares } = trade;
  const from = (price: number) => Math.abs(price - daily.close);
  const first = firstTouch(daily, stop, target, horizon);
  const held = stop > daily.close ? -shares : shares;
  return {
    short: stop > daily.close,
    shares,
    cost: shares * daily.close,
    stopFirst: first.stop,
    targetFirst: first.target,
    neither: first.neither,
    lossAtStop: shares * from(stop),
    lossIfStopped: held * (daily.close - first.fill - first.dividends),
    gainAtTarget: shares * from(target),
    dividends: daily.dividends.slice(0, horizon).reduce((sum, amount) => sum + held * amount, 0),
  };
}
