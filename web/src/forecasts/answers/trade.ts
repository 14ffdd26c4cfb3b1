/** A trade's size, odds and results in the account's currency. The twin of forecasts/answers/trade.py. */
import spec from "@spec/answers.json";
import contract from "@spec/contract.json";
import type { Prices } from "../../prices/prices";
import { currencyOf, inWholes } from "../../prices/units";
import { yearOf } from "../horizons";
import type { DailyQuantiles } from "../dailyQuantiles";
import { priceTouchedAfter } from "../entries";
import { priceTouched } from "../touches";
import { planTrade, type TradePlan } from "../trades";

export const USUAL_RISK = spec.usualRisk;
const FRACTIONS = 10 ** spec.fractionDigits;
/** Keeps 100 ÷ (10 − 9.9) at 1,000 shares, where floats would leave 999. */
const ROUNDING = 1 + 1e-12;

export interface Order {
  /** The price that the trade waits for. Without one, it opens at the price now. */
  entry?: number;
  /** Above the entry, it means a short. */
  stop: number;
  target: number;
  /** In the whole currency: pounds, where prices are in pence. Without one, the plan is for one share. */
  account?: number;
  /** The share of the account to lose at the stop. */
  risk?: number;
}

/** Its money is in `currency`. */
export interface SizedTrade extends TradePlan {
  currency: string;
  entry: number;
  /** It opens only once the price reaches its entry. */
  waits: boolean;
  rewardToRisk: number;
  /** What one lot, or one share, would lose at the stop. */
  leastLoss: number;
  needsBorrowing: boolean;
  /** On its exchange each stock has its own board lot, and this one's is unknown. */
  isLotUnknown: boolean;
}

/** Say why these prices make no trade, if they don't. */
export function tradeProblem(start: number, order: Order): string | undefined {
  const { entry = start, stop, target } = order;
  const name = order.entry ? "the entry" : "the price now";
  if (!(entry > 0)) return "The entry must be a price above zero. Leave it empty to enter now.";
  if (!(stop > 0 && target > 0)) return "The stop and the target must be prices above zero.";
  if (Math.abs(stop / entry - 1) < spec.tightestStop)
    return `Put the stop below ${name} to buy, or above it to sell short.`;
  if (stop < entry && target <= entry) return `With the stop below ${name}, put the target above it.`;
  if (stop > entry && target >= entry)
    return `A stop above ${name} means selling short, so put the target below it.`;
}

/** The entry, if it is other than the price now. */
const awaited = (start: number, { entry }: Order): number | undefined =>
  entry && Math.abs(entry / start - 1) >= spec.tightestStop ? entry : undefined;

/** Find the stop, on the side of the order's own, that is touched with this chance once the trade is open. */
export function stopWithChance(daily: DailyQuantiles, horizon: number, order: Order, chance: number): number {
  const entry = awaited(daily.close, order);
  const side = order.stop > (entry ?? daily.close) ? "above" : "below";
  return entry
    ? priceTouchedAfter(daily, entry, chance, side, horizon)
    : priceTouched(daily, chance, side, horizon);
}

export const tradesInParts = (prices: Prices): boolean =>
  yearOf(prices) === contract.yearOfEveryDay && !prices.security.lot;

/** The fewest shares that trade: a board lot, one share, or a small part of a coin. */
export const smallestTrade = (prices: Prices): number =>
  tradesInParts(prices) ? 1 / FRACTIONS : (prices.security.lot ?? 1);

export const isLotUnknown = ({ security: { lot, exchange } }: Prices): boolean =>
  !lot && spec.exchangesWithOwnLots.includes(exchange);

/** Size a trade that has no `tradeProblem`, and work out its odds and results. */
export function answerTrade(
  prices: Prices,
  daily: DailyQuantiles,
  horizon: number,
  order: Order,
): SizedTrade {
  const { currency: unit, lot } = prices.security;
  const waitsFor = awaited(daily.close, order);
  const entry = waitsFor ?? daily.close;
  const lossEach = inWholes(Math.abs(entry - order.stop), unit);
  const plan = planTrade(
    daily,
    { ...order, entry: waitsFor, shares: sizeOf(prices, order, lossEach) },
    horizon,
  );
  const cost = inWholes(plan.cost, unit);
  return {
    ...plan,
    currency: currencyOf(unit),
    entry,
    waits: waitsFor !== undefined,
    rewardToRisk: (order.target - entry) / (entry - order.stop),
    cost,
    lossAtStop: inWholes(plan.lossAtStop, unit),
    lossIfStopped: inWholes(plan.lossIfStopped, unit),
    gainAtTarget: inWholes(plan.gainAtTarget, unit),
    dividends: inWholes(plan.dividends, unit),
    leastLoss: (lot ?? 1) * lossEach,
    needsBorrowing: cost > (order.account ?? Infinity),
    isLotUnknown: isLotUnknown(prices),
  };
}

/** The most shares that lose no more than the order's risk at the stop: whole lots, or parts of a coin. */
function sizeOf(prices: Prices, { account, risk = USUAL_RISK }: Order, lossEach: number): number {
  if (account === undefined) return 1;
  const most = ((account * risk) / lossEach) * ROUNDING;
  if (tradesInParts(prices)) return Math.floor(most * FRACTIONS) / FRACTIONS;
  const lot = prices.security.lot ?? 1;
  return Math.floor(most / lot) * lot;
}
