/**
 * The odds of a trade that opens only once the price reaches its entry. The twin of forecasts/entries.py, which
 * gives the method and explains the constants.
 */

import contract from "@spec/contract.json";
import spec from "@spec/touches.json";
import { dot, sum } from "../support/matrices";
import { clamp } from "./barriers";
import type { DailyQuantiles } from "./dailyQuantiles";
import { cumulativeSigmas, type Quantiles, returnAtZ, zScoreOf } from "./distribution";
import { arrivals, barrierFor, firstTouch, type FirstTouch, touchOdds } from "./touches";

const { periods, gapSizes, gapWeights } = spec.entries;
const MEDIAN = contract.levels.indexOf(0.5);
const LEAST = 1e-9;

/** The trades that open in one period, at one price. */
interface Opening {
  /** Their chance, given that the trade opens at all. */
  weight: number;
  /** The entry itself, or an open that gaps past it. */
  fill: number;
  /** The days that are left, from the entry. */
  left: DailyQuantiles;
}

/**
 * Work out which is touched first after the entry. A gap past the entry is counted in `fill`, so that its
 * distance from the entry is the average loss.
 */
export function firstTouchAfter(
  daily: DailyQuantiles,
  entry: number,
  stopPrice: number,
  targetPrice: number,
  horizon: number,
): FirstTouch {
  let [stop, target, loss, paid] = [0, 0, 0, 0];
  for (const { weight, fill, left } of openings(daily, entry, horizon)) {
    // A gap past the stop or the target too closes the trade at the price that opened it.
    if (isPast(fill, stopPrice, entry)) stop += weight;
    else if (isPast(fill, targetPrice, entry)) target += weight;
    else {
      const scale = entry / fill;
      const first = firstTouch(left, stopPrice * scale, targetPrice * scale, left.quantiles.length);
      stop += weight * first.stop;
      target += weight * first.target;
      loss += weight * first.stop * fill * (first.fill / entry - 1);
      paid += weight * first.stop * first.dividends;
    }
  }
  const fill = entry + (loss + LEAST * (stopPrice - entry)) / (stop + LEAST);
  return { stop, target, neither: Math.max(1 - stop - target, 0), fill, dividends: paid / (stop + LEAST) };
}

/** Find the price that is touched with this chance after the entry. */
export function priceTouchedAfter(
  daily: DailyQuantiles,
  entry: number,
  chance: number,
  side: "below" | "above",
  horizon: number,
): number {
  const all = openings(daily, entry, horizon);
  function touched(barrier: number) {
    const price = entry * Math.exp(barrier);
    const odds = ({ fill, left }: Opening) =>
      isPast(fill, price, entry) ? 1 : touchOdds(left, (price * entry) / fill, left.quantiles.length);
    return sum(all.map((opening) => opening.weight * odds(opening)));
  }
  return entry * Math.exp(barrierFor(touched, daily, chance, side, horizon));
}

const isPast = (fill: number, price: number, entry: number): boolean => (fill - price) * (price - entry) >= 0;

function openings(daily: DailyQuantiles, entry: number, horizon: number): Opening[] {
  const { chances, slippages } = arrivals(daily, entry, horizon);
  const total = sum(chances);
  const sigmas = cumulativeSigmas(daily.quantiles.slice(0, horizon)).map((sigma) => Math.max(sigma, LEAST));
  const daySigmas = sigmas.map((sigma, day) =>
    Math.max(Math.sqrt(sigma ** 2 - (sigmas[day - 1] ?? 0) ** 2), LEAST),
  );
  const gapShares = daySigmas.map((sigma, day) =>
    clamp(daily.slippages[day] / (spec.withRanges.slippage * sigma), LEAST, 1),
  );
  const side = Math.sign(entry - daily.close);
  const multiplier = volatilityMultiplier(daily.quantiles[horizon - 1], Math.log(entry / daily.close));
  const edges = [
    ...new Set(Array.from({ length: periods + 1 }, (_, i) => Math.ceil((horizon * i ** 2) / periods ** 2))),
  ];
  return edges.slice(1).flatMap((end, period) => {
    const start = edges[period];
    const own = chances.slice(start, end).map((chance) => chance / total);
    const [gapped, slipped] = [gapShares, slippages].map((each) => dot(own, each.slice(start, end)));
    const day = Math.floor((start + end - 1) / 2);
    const restOfDay = daySigmas[day] ** 2 * Math.max((1 - gapShares[day] ** 2) / 2, LEAST);
    const left = { ...daysLeft(daily, sigmas, day, restOfDay, multiplier), close: entry };
    const gaps = gapSizes.map((size, i) => ({
      weight: gapWeights[i] * gapped,
      fill: entry * Math.exp((side * size * slipped) / gapped),
      left,
    }));
    return [{ weight: sum(own) - gapped, fill: entry, left }, ...gaps];
  });
}

/** Measure how much wider the quantiles are around the entry than around the price now. */
function volatilityMultiplier(quantiles: Quantiles, toEntry: number): number {
  const [atEntry, now] = [toEntry, 0]
    .map((logReturn) => zScoreOf(quantiles, logReturn))
    .map((z) => returnAtZ(quantiles, z + 1) - returnAtZ(quantiles, z - 1));
  return (atEntry + LEAST) / (now + LEAST);
}

/** Start the forecast again during a day. It keeps its first days' shapes and later days' variance. */
function daysLeft(
  daily: DailyQuantiles,
  sigmas: number[],
  day: number,
  restOfDay: number,
  multiplier: number,
): DailyQuantiles {
  const medianOn = (at: number) => daily.quantiles[at][MEDIAN];
  const quantiles = sigmas.slice(day).map((sigma, since) => {
    const scale = (multiplier * Math.sqrt(sigma ** 2 - sigmas[day] ** 2 + restOfDay)) / sigmas[since];
    const median = medianOn(day + since) - medianOn(day);
    return Array.from(daily.quantiles[since], (quantile) => median + (quantile - medianOn(since)) * scale);
  });
  // That day's gap and its dividend came before the entry.
  const later = (each: number[]) => [0, ...each.slice(day + 1, sigmas.length)];
  return {
    ...daily,
    quantiles,
    slippages: later(daily.slippages).map((slippage) => multiplier * slippage),
    dividends: later(daily.dividends),
  };
}
