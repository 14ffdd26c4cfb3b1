/**
 * How the odds of a touch change because large dividends fall as steps, and not as an even drift. The twin of
 * forecasts/ex_days.py, which gives the method.
 */
import spec from "@spec/touches.json";
import { clamp, reachesFirst } from "./barriers";
import { cumulativeSigmas, returnAtZ } from "./distribution";
import type { DailyQuantiles } from "./dailyQuantiles";

const { leastDrop, most, gridPoints, gridSigmas, softness } = spec.exDays;
const TINY = 1e-12;

export interface StepEffect {
  /** What the steps add to the odds that the barrier is touched first. */
  barrier: number;
  /** The same for the barrier on the other side. */
  other: number;
  /** When the barrier comes first, the average log distance by which a step carries the price past it. */
  overshoot: number;
  /** When the barrier comes first, the average of the steps by then, as a share of the starting price. */
  paid: number;
}

/** The days from one ex-dividend day to the next, and the drop that opens them. */
interface Leg {
  variance: number;
  mean: number;
  step: number;
}

const softplus = (value: number): number => Math.max(value, 0) + Math.log1p(Math.exp(-Math.abs(value)));

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/**
 * For each day to the horizon: its dividend if that is large beside the range, as a share of the starting
 * price.
 */
export function largeDrops(daily: DailyQuantiles, horizon: number): number[] {
  const drops = daily.dividends.slice(0, horizon).map((amount) => amount / daily.close);
  if (!drops.some(Boolean)) return drops;
  const least = leastDrop * cumulativeSigmas(daily.quantiles)[horizon - 1];
  const largest = [...drops.keys()].sort((a, b) => drops[b] - drops[a]).slice(0, most);
  return drops.map((drop, day) => (drop > least && largest.includes(day) ? drop : 0));
}

/** Take these drops out of the dividends, and turn them into an even drift over the days. */
export function dropsAsDrift(daily: DailyQuantiles, drops: number[]): DailyQuantiles {
  const perDay = sum(drops) / drops.length;
  if (!perDay) return daily;
  let lift = 0;
  const quantiles = drops.map((drop, day) => {
    lift += drop - perDay;
    return Array.from(daily.quantiles[day], (value) => value + lift);
  });
  return { ...daily, quantiles, dividends: drops.map((drop, day) => (drop ? 0 : daily.dividends[day])) };
}

/**
 * Work out what the drops change. `barrier` and `other` are log returns on either side of zero, which gaps
 * move `hidden` further off.
 */
export function stepEffect(
  daily: DailyQuantiles,
  drops: number[],
  barrier: number,
  other: number,
  hidden: number,
): StepEffect {
  // The walk is turned so that the barrier is below.
  const side = barrier < other ? 1 : -1;
  const [low, high] = [side * barrier - hidden, side * other + hidden];

  /** The odds of leaving by the low side first, and by the high side, within a leg. */
  function exits(point: number, sigma: number, drift: number): number[] {
    const [down, up] = [(point - low) / sigma, (high - point) / sigma];
    return [reachesFirst(down, up, -drift / sigma), reachesFirst(up, down, drift / sigma)];
  }

  /** Where a walk ends a leg, given that it touches neither side. */
  function moves(point: number, sigma: number, drift: number, grid: number[]): number[] {
    const logs = grid.map((end) => -(((end - point - drift) / sigma) ** 2) / 2);
    const likeliest = Math.max(...logs);
    const clearOf = (edge: number, end: number) =>
      Math.expm1((-2 * (point - edge) * (end - edge)) / sigma ** 2);
    const odds = grid.map(
      (end, at) => Math.exp(logs[at] - likeliest) * (clearOf(low, end) * clearOf(high, end) + TINY),
    );
    const total = sum(odds);
    return odds.map((one) => one / total);
  }

  let [points, weights] = [[0], [1]];
  let [atLow, atHigh, overshoot, paid, variance, middle, fallen] = [0, 0, 0, 0, 0, 0, 0];
  for (const leg of legsOf(daily, drops)) {
    const [sigma, drift] = [Math.sqrt(leg.variance), side * leg.mean];
    variance += leg.variance;
    middle += drift - side * leg.step;
    fallen += leg.step;
    const [first, last] = [-1, 1].map((way) =>
      clamp(middle + way * gridSigmas * Math.sqrt(variance), low, high),
    );
    const grid = Array.from(
      { length: gridPoints },
      (_, at) => first + ((last - first) * (at + 0.5)) / gridPoints,
    );
    // The day's own move may undo some of the step before any price is seen.
    const width = (leg.step ? softness * hidden : 0) + TINY;
    const next = grid.map(() => 0);
    for (const [at, weight] of weights.entries()) {
      const dropped = points[at] - side * leg.step;
      const undone = width * (softplus((low - dropped) / width) - softplus((dropped - high) / width));
      const point = clamp(dropped + undone, low, high);
      const [toLow, toHigh] = exits(point, sigma, drift);
      overshoot += weight * Math.max(low - dropped, 0);
      atLow += weight * toLow;
      atHigh += weight * toHigh;
      paid += weight * toLow * fallen;
      moves(point, sigma, drift, grid).forEach(
        (share, end) => (next[end] += weight * (1 - toLow - toHigh) * share),
      );
    }
    [points, weights] = [grid, next];
  }
  const [[evenLow, evenHigh], chance] = [exits(0, Math.sqrt(variance), middle), atLow + TINY];
  // A single close is the same however it is reached.
  const [toBarrier, toOther] =
    daily.closesOnly && drops.length === 1 ? [0, 0] : [atLow - evenLow, atHigh - evenHigh];
  return { barrier: toBarrier, other: toOther, overshoot: overshoot / chance, paid: paid / chance };
}

function legsOf(daily: DailyQuantiles, drops: number[]): Leg[] {
  const sigmas = cumulativeSigmas(daily.quantiles);
  const varianceBefore = (day: number) => (day ? sigmas[day - 1] ** 2 : 0);
  const medianBefore = (day: number) => (day ? returnAtZ(daily.quantiles[day - 1], 0) : 0);
  const starts = [0, ...[...drops.keys()].filter((day) => drops[day])];
  return starts.map((start, leg) => {
    const [end, step] = [starts[leg + 1] ?? drops.length, leg ? drops[start] : 0];
    const variance = Math.max(varianceBefore(end) - varianceBefore(start), TINY ** 2);
    return { variance, mean: medianBefore(end) - medianBefore(start) + step, step };
  });
}
