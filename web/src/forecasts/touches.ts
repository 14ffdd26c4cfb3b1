/**
 * The odds of touching a price on the way to a date, from any model's daily quantiles. The twin of
 * forecasts/touches.py, which gives the method. A horizon is in trading days.
 */

import spec from "@spec/touches.json";
import { clamp, reaches, reachesFirst } from "./barriers";
import { normalChance, returnAtZ, zScoreOf } from "./distribution";
import { dropsAsDrift, largeDrops, stepEffect } from "./exDays";
import type { DailyQuantiles } from "./dailyQuantiles";

export const STOP_CHANCES = spec.stopChances;

/** Finds a barrier to a millionth of the span searched. */
const HALVINGS = 20;
const LEAST_WEIGHT = 1e-12;

export interface FirstTouch {
  stop: number;
  target: number;
  neither: number;
  /** The average price at which the stop is filled, when it comes first. */
  fill: number;
  /** The average dividends for each share by then. */
  dividends: number;
}

/** A barrier as seen from one day. */
interface Approach {
  distance: number;
  drift: number;
  slippage: number;
  /** The odds that the day closes beyond the barrier. */
  beyond: number;
  /** The odds of a touch by that day. */
  touched: number;
}

/** The odds of closing at or under a price that is below the last close, or at or over any other. */
export function closeBeyondOdds(daily: DailyQuantiles, price: number, horizon: number): number {
  const barrier = Math.log(price / daily.close);
  return normalChance(-sideOf(barrier) * zScoreOf(daily.quantiles[horizon - 1], barrier));
}

/** The odds that a day's low or high reaches the price, or its close where there are only closes. */
export function touchOdds(daily: DailyQuantiles, price: number, horizon: number): number {
  return touchedBy(daily, Math.log(price / daily.close), horizon);
}

/** The price that is touched with this chance. */
export function priceTouched(
  daily: DailyQuantiles,
  chance: number,
  side: "below" | "above",
  horizon: number,
): number {
  const touched = (barrier: number) => touchedBy(daily, barrier, horizon);
  return daily.close * Math.exp(barrierFor(touched, daily, chance, side, horizon));
}

/** Search for the log return to which `touched` gives this chance. */
export function barrierFor(
  touched: (barrier: number) => number,
  daily: DailyQuantiles,
  chance: number,
  side: "below" | "above",
  horizon: number,
): number {
  const ends = [-1, 1].map((sign) => returnAtZ(daily.quantiles[horizon - 1], sign * spec.farthestZ));
  let step = ((side === "above" ? 1 : -1) * Math.max(...ends.map(Math.abs))) / 2;
  let barrier = step;
  for (let halving = 0; halving < HALVINGS; halving++) {
    step /= 2;
    barrier += touched(barrier) > chance ? step : -step;
  }
  return barrier;
}

/** For each day: the odds that it is the first to touch the price, and its slippage past it. */
export function arrivals(daily: DailyQuantiles, price: number, horizon: number) {
  const [days, rise] = [approach(daily, Math.log(price / daily.close), horizon), rises()];
  return {
    chances: days.map(({ touched }) => rise(touched) + LEAST_WEIGHT),
    slippages: days.map(({ slippage }) => slippage),
  };
}

/** Which is touched first, of two prices on opposite sides of the last close. */
export function firstTouch(
  daily: DailyQuantiles,
  stopPrice: number,
  targetPrice: number,
  horizon: number,
): FirstTouch {
  const drops = largeDrops(daily, horizon);
  const even = firstTouchEvenly(dropsAsDrift(daily, drops), stopPrice, targetPrice, horizon);
  if (!drops.some(Boolean)) return even;
  const [barrier, other] = [stopPrice, targetPrice].map((price) => Math.log(price / daily.close));
  const steps = stepEffect(daily, drops, barrier, other, hidden(daily, horizon));
  const stop = clamp(even.stop + steps.barrier, 0, 1);
  const target = clamp(even.target + steps.other, 0, 1 - stop);
  const [fill, dividends] = [
    even.fill * Math.exp(-steps.overshoot),
    even.dividends + steps.paid * daily.close,
  ];
  return { stop, target, neither: 1 - stop - target, fill, dividends };
}

function touchedBy(daily: DailyQuantiles, barrier: number, horizon: number): number {
  const [drops, side] = [largeDrops(daily, horizon), sideOf(barrier)];
  const even = approach(dropsAsDrift(daily, drops), barrier, horizon)[horizon - 1].touched;
  if (!drops.some(Boolean)) return even;
  const steps = stepEffect(daily, drops, barrier, -side * spec.exDays.outOfReach, hidden(daily, horizon));
  const beyond = drops.map((_, day) => normalChance(-side * zScoreOf(daily.quantiles[day], barrier)));
  return clamp(even + steps.barrier, Math.max(...beyond), 1);
}

/** How much further off a barrier seems on an average day, since gaps hide some crossings. */
const hidden = (daily: DailyQuantiles, horizon: number): number =>
  (unseenIn(daily) * daily.slippages.slice(0, horizon).reduce((sum, slippage) => sum + slippage)) / horizon;

const unseenIn = ({ closesOnly }: DailyQuantiles): number =>
  (closesOnly ? spec.closesOnly : spec.withRanges).unseen;

/** Each day's newly decided trades are shared between the two, so no odds fall as the date moves out. */
function firstTouchEvenly(
  daily: DailyQuantiles,
  stopPrice: number,
  targetPrice: number,
  horizon: number,
): FirstTouch {
  const barrier = Math.log(stopPrice / daily.close);
  const stops = approach(daily, barrier, horizon);
  const targets = approach(daily, Math.log(targetPrice / daily.close), horizon);
  const [stoppedRise, wonRise, decidedRise] = [rises(), rises(), rises()];
  let [either, stopFirst, weights, slippages, paidSoFar, paid] = [0, 0, 0, 0, 0, 0];
  stops.forEach((stop, day) => {
    const target = targets[day];
    const before = (one: Approach, other: Approach) =>
      isOneClose(daily, day) ? one.touched : reachesFirst(one.distance, other.distance, one.drift);
    const [stopped, won] = [before(stop, target), before(target, stop)];
    const least = Math.max(stop.touched, target.touched, stop.beyond + target.beyond);
    const decided = clamp(stopped + won, least, Math.min(stop.touched + target.touched, 1));
    const newlyStopped = stoppedRise(stopped) + LEAST_WEIGHT;
    const weight = (decidedRise(decided) * newlyStopped) / (newlyStopped + wonRise(won) + LEAST_WEIGHT);
    either = Math.max(either, decided);
    stopFirst = clamp(stopFirst + weight, either - target.touched, stop.touched);
    weights += weight + LEAST_WEIGHT;
    slippages += (weight + LEAST_WEIGHT) * stop.slippage;
    paidSoFar += daily.dividends[day];
    paid += (weight + LEAST_WEIGHT) * paidSoFar;
  });
  const fill = stopPrice * Math.exp((sideOf(barrier) * slippages) / weights);
  return {
    stop: stopFirst,
    target: Math.max(either - stopFirst, 0),
    neither: 1 - either,
    fill,
    dividends: paid / weights,
  };
}

function approach(daily: DailyQuantiles, barrier: number, horizon: number): Approach[] {
  const side = sideOf(barrier);
  const unseen = unseenIn(daily);
  const rise = rises();
  let [crossings, slippages, touched] = [0, 0, 0];
  return daily.quantiles.slice(0, horizon).map((quantiles, day) => {
    const z = side * zScoreOf(quantiles, barrier);
    const drift = -side * zScoreOf(quantiles, 0);
    const slippage = daily.slippages[day] * (1 + spec.slippageGrowth * clamp(z, 0, spec.farthestZ) ** 2);
    const crossing = rise(reaches(z + drift, drift)) + LEAST_WEIGHT;
    crossings += crossing;
    slippages += crossing * slippage;
    const distance = side * zScoreOf(quantiles, barrier + (side * unseen * slippages) / crossings) + drift;
    const beyond = normalChance(-z);
    touched = Math.max(touched, beyond, isOneClose(daily, day) ? 0 : reaches(distance, drift));
    return { distance, drift, slippage, beyond, touched };
  });
}

/** Whether a single close is all that can touch by that day. */
function isOneClose(daily: DailyQuantiles, day: number): boolean {
  return daily.closesOnly && day === 0;
}

function sideOf(barrier: number): number {
  return barrier < 0 ? -1 : 1;
}

/** Takes each day's odds in turn, and says how much they grow past their highest so far. */
function rises(): (odds: number) => number {
  let highest = 0;
  return (odds) => {
    const rise = Math.max(odds - highest, 0);
    highest = Math.max(highest, odds);
    return rise;
  };
}
