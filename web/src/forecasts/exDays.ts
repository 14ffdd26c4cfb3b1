/**
 * How the odds of a touch change because large dividends fall as steps, and not as an even drift. The twin of
 * forecasts/ex_days.py, which gives the method.
 */
import spec from "@spec/touches.json";
import { clamp, reachesFirst } from "./barriers";
import { returnAtScore } from "./distribution";
import type { Paths } from "./paths";

const { leastDrop, most, gridPoints, gridScores, softness } = spec.exDays;
const TINY = 1e-12;

export interface StepEffect {
  /** What the steps add to the odds that the level is touched first. */
  level: number;
  /** The same for the level on the other side. */
  other: number;
  /** When the level comes first, the average log distance by which a step carries the price past it. */
  overshoot: number;
  /** When the level comes first, the average of the steps by then, as a share of the starting price. */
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

/** For each day to the horizon: its dividend if that is large beside the range, as a share of the starting price. */
export function largeDrops(paths: Paths, horizon: number): number[] {
  const drops = paths.dividends.slice(0, horizon).map((amount) => amount / paths.close);
  if (!drops.some(Boolean)) return drops;
  const least = leastDrop * volatilities(paths)[horizon - 1];
  const largest = [...drops.keys()].sort((a, b) => drops[b] - drops[a]).slice(0, most);
  return drops.map((drop, day) => (drop > least && largest.includes(day) ? drop : 0));
}

/** The paths with these drops spread evenly over their days, and no longer among the dividends. */
export function evened(paths: Paths, drops: number[]): Paths {
  const daily = sum(drops) / drops.length;
  if (!daily) return paths;
  let lift = 0;
  const quantiles = drops.map((drop, day) => {
    lift += drop - daily;
    return Array.from(paths.quantiles[day], (value) => value + lift);
  });
  return { ...paths, quantiles, dividends: drops.map((drop, day) => (drop ? 0 : paths.dividends[day])) };
}

/** `level` and `other` are log returns on either side of zero, which gaps move `hidden` further off. */
export function stepEffect(
  paths: Paths,
  drops: number[],
  level: number,
  other: number,
  hidden: number,
): StepEffect {
  // The walk is turned so that the level is below.
  const side = level < other ? 1 : -1;
  const [low, high] = [side * level - hidden, side * other + hidden];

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
  for (const leg of legsOf(paths, drops)) {
    const [sigma, drift] = [Math.sqrt(leg.variance), side * leg.mean];
    variance += leg.variance;
    middle += drift - side * leg.step;
    fallen += leg.step;
    const [first, last] = [-1, 1].map((way) =>
      clamp(middle + way * gridScores * Math.sqrt(variance), low, high),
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
  const [toLevel, toOther] =
    paths.closesOnly && drops.length === 1 ? [0, 0] : [atLow - evenLow, atHigh - evenHigh];
  return { level: toLevel, other: toOther, overshoot: overshoot / chance, paid: paid / chance };
}

function legsOf(paths: Paths, drops: number[]): Leg[] {
  const sigmas = volatilities(paths);
  const varianceBefore = (day: number) => (day ? sigmas[day - 1] ** 2 : 0);
  const medianBefore = (day: number) => (day ? returnAtScore(paths.quantiles[day - 1], 0) : 0);
  const starts = [0, ...[...drops.keys()].filter((day) => drops[day])];
  return starts.map((start, leg) => {
    const [end, step] = [starts[leg + 1] ?? drops.length, leg ? drops[start] : 0];
    const variance = Math.max(varianceBefore(end) - varianceBefore(start), TINY ** 2);
    return { variance, mean: medianBefore(end) - medianBefore(start) + step, step };
  });
}

/** The standard deviation of the log return up to each day. */
function volatilities({ quantiles }: Paths): number[] {
  let widest = 0;
  return quantiles.map(
    (day) => (widest = Math.max(widest, (returnAtScore(day, 1) - returnAtScore(day, -1)) / 2)),
  );
}
