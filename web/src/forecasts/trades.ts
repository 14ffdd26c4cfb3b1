/** A trade's size, odds and losses. The twin of forecasts/trades.py. */

import spec from "@spec/touches.json";
import type { Paths } from "./paths";
import { firstTouch } from "./touches";

/** Keeps 100 ÷ (10 − 9.9) at 1,000 shares, where floats would leave 999. */
const ROUNDING = 1 + 1e-12;

export interface Trade {
  /** Above the last close, it means a short. */
  stop: number;
  target: number;
  /** Without one, the plan is for a single share. */
  account?: number;
  /** The share of the account to lose at the stop. */
  risk?: number;
  /** Parts of a share can be traded, as of a coin. */
  fractional?: boolean;
}

/** Money is for the whole position, entered at the price that the paths start from. */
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

/** Why these prices make no trade, if they don't. */
export function tradeProblem(close: number, stop: number, target: number): string | undefined {
  if (!(stop > 0 && target > 0)) return "The stop and the target must be prices above zero.";
  if (stop === close) return "Put the stop below the last price to buy, or above it to sell short.";
  if (stop < close && target <= close) return "With the stop below the last price, put the target above it.";
  if (stop > close && target >= close) {
    return "A stop above the last price means selling short, so put the target below it.";
  }
}

/** Work out a trade's odds, size and losses. Its prices must have no `tradeProblem`. */
export function planTrade(paths: Paths, trade: Trade, horizon: number): TradePlan {
  const { stop, target, account, risk = spec.risk, fractional = false } = trade;
  const from = (price: number) => Math.abs(price - paths.close);
  const units = fractional ? 10 ** spec.fractionDigits : 1;
  const shares =
    account === undefined ? 1 : Math.floor(((account * risk) / from(stop)) * units * ROUNDING) / units;
  const first = firstTouch(paths, stop, target, horizon);
  const held = stop > paths.close ? -shares : shares;
  return {
    short: stop > paths.close,
    shares,
    cost: shares * paths.close,
    stopFirst: first.stop,
    targetFirst: first.target,
    neither: first.neither,
    lossAtStop: shares * from(stop),
    lossIfStopped: held * (paths.close - first.fill - first.dividends),
    gainAtTarget: shares * from(target),
    dividends: paths.dividends.slice(0, horizon).reduce((sum, amount) => sum + held * amount, 0),
  };
}
