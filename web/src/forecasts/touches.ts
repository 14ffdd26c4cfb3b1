/**
 * The odds of touching a price on the way to a date, from any model's daily quantiles. The twin of
 * forecasts/touches.py, which gives the method. A horizon is in trading days.
 */

import spec from "@spec/touches.json";
import { clamp, reaches, reachesFirst } from "./barriers";
import { normalChance, returnAtScore, scoreOf } from "./distribution";
import { evened, largeDrops, stepEffect } from "./exDays";
import type { Paths } from "./paths";

export const STOP_CHANCES = spec.stopChances;

/** Finds a level to a millionth of the span searched. */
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

/** A level as seen from one day. */
interface Approach {
  distance: number;
  drift: number;
  slip: number;
  /** The odds that the day closes beyond the level. */
  beyond: number;
  /** The odds of a touch by that day. */
  touched: number;
}

/** The odds of closing at or under a price that is below the last close, or at or over any other. */
export function closeBeyondOdds(paths: Paths, price: number, horizon: number): number {
  const level = Math.log(price / paths.close);
  return normalChance(-sideOf(level) * scoreOf(paths.quantiles[horizon - 1], level));
}

/** The odds that a day's low or high reaches the price, or its close where there are only closes. */
export function touchOdds(paths: Paths, price: number, horizon: number): number {
  return touchedBy(paths, Math.log(price / paths.close), horizon);
}

/** The price that is touched with this chance. */
export function priceTouched(paths: Paths, chance: number, side: "below" | "above", horizon: number): number {
  const ends = [-1, 1].map((sign) => returnAtScore(paths.quantiles[horizon - 1], sign * spec.farthestScore));
  let step = ((side === "above" ? 1 : -1) * Math.max(...ends.map(Math.abs))) / 2;
  let level = step;
  for (let halving = 0; halving < HALVINGS; halving++) {
    step /= 2;
    level += touchedBy(paths, level, horizon) > chance ? step : -step;
  }
  return paths.close * Math.exp(level);
}

/** Which is touched first, of two prices on opposite sides of the last close. */
export function firstTouch(
  paths: Paths,
  stopPrice: number,
  targetPrice: number,
  horizon: number,
): FirstTouch {
  const drops = largeDrops(paths, horizon);
  const even = firstTouchEvenly(evened(paths, drops), stopPrice, targetPrice, horizon);
  if (!drops.some(Boolean)) return even;
  const [level, other] = [stopPrice, targetPrice].map((price) => Math.log(price / paths.close));
  const steps = stepEffect(paths, drops, level, other, hidden(paths, horizon));
  const stop = clamp(even.stop + steps.level, 0, 1);
  const target = clamp(even.target + steps.other, 0, 1 - stop);
  const [fill, dividends] = [
    even.fill * Math.exp(-steps.overshoot),
    even.dividends + steps.paid * paths.close,
  ];
  return { stop, target, neither: 1 - stop - target, fill, dividends };
}

function touchedBy(paths: Paths, level: number, horizon: number): number {
  const [drops, side] = [largeDrops(paths, horizon), sideOf(level)];
  const even = approach(evened(paths, drops), level, horizon)[horizon - 1].touched;
  if (!drops.some(Boolean)) return even;
  const steps = stepEffect(paths, drops, level, -side * spec.exDays.outOfReach, hidden(paths, horizon));
  const beyond = drops.map((_, day) => normalChance(-side * scoreOf(paths.quantiles[day], level)));
  return clamp(even + steps.level, Math.max(...beyond), 1);
}

/** How much further off a level seems on an average day, since gaps hide some crossings. */
const hidden = (paths: Paths, horizon: number): number =>
  (unseenIn(paths) * paths.slips.slice(0, horizon).reduce((sum, slip) => sum + slip)) / horizon;

const unseenIn = ({ closesOnly }: Paths): number => (closesOnly ? spec.closesOnly : spec.withRanges).unseen;

/** Each day's newly decided trades are shared between the two, so no odds fall as the date moves out. */
function firstTouchEvenly(paths: Paths, stopPrice: number, targetPrice: number, horizon: number): FirstTouch {
  const level = Math.log(stopPrice / paths.close);
  const stops = approach(paths, level, horizon);
  const targets = approach(paths, Math.log(targetPrice / paths.close), horizon);
  const [stoppedRise, wonRise, decidedRise] = [rises(), rises(), rises()];
  let [either, stopFirst, weights, slips, paidSoFar, paid] = [0, 0, 0, 0, 0, 0];
  stops.forEach((stop, day) => {
    const target = targets[day];
    const before = (one: Approach, other: Approach) =>
      isOneClose(paths, day) ? one.touched : reachesFirst(one.distance, other.distance, one.drift);
    const [stopped, won] = [before(stop, target), before(target, stop)];
    const least = Math.max(stop.touched, target.touched, stop.beyond + target.beyond);
    const decided = clamp(stopped + won, least, Math.min(stop.touched + target.touched, 1));
    const newlyStopped = stoppedRise(stopped) + LEAST_WEIGHT;
    const weight = (decidedRise(decided) * newlyStopped) / (newlyStopped + wonRise(won) + LEAST_WEIGHT);
    either = Math.max(either, decided);
    stopFirst = clamp(stopFirst + weight, either - target.touched, stop.touched);
    weights += weight + LEAST_WEIGHT;
    slips += (weight + LEAST_WEIGHT) * stop.slip;
    paidSoFar += paths.dividends[day];
    paid += (weight + LEAST_WEIGHT) * paidSoFar;
  });
  const fill = stopPrice * Math.exp((sideOf(level) * slips) / weights);
  return {
    stop: stopFirst,
    target: Math.max(either - stopFirst, 0),
    neither: 1 - either,
    fill,
    dividends: paid / weights,
  };
}

function approach(paths: Paths, level: number, horizon: number): Approach[] {
  const side = sideOf(level);
  const unseen = unseenIn(paths);
  const rise = rises();
  let [crossings, slips, touched] = [0, 0, 0];
  return paths.quantiles.slice(0, horizon).map((quantiles, day) => {
    const score = side * scoreOf(quantiles, level);
    const drift = -side * scoreOf(quantiles, 0);
    const slip = paths.slips[day] * (1 + spec.slipGrowth * clamp(score, 0, spec.farthestScore) ** 2);
    const crossing = rise(reaches(score + drift, drift)) + LEAST_WEIGHT;
    crossings += crossing;
    slips += crossing * slip;
    const distance = side * scoreOf(quantiles, level + (side * unseen * slips) / crossings) + drift;
    const beyond = normalChance(-score);
    touched = Math.max(touched, beyond, isOneClose(paths, day) ? 0 : reaches(distance, drift));
    return { distance, drift, slip, beyond, touched };
  });
}

/** Whether a single close is all that can touch by that day. */
function isOneClose(paths: Paths, day: number): boolean {
  return paths.closesOnly && day === 0;
}

function sideOf(level: number): number {
  return level < 0 ? -1 : 1;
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
