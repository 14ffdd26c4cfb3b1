/** Turn each asset's forecast into the total's, with its value at risk, on one day ahead. */
import contract from "@spec/contract.json";
import { confidenceLevels } from "@spec/risk.json";
import { returnAtZ } from "../forecasts/distribution";
import { quantilesAt, reachOf } from "../forecasts/forecast";
import { yearOf } from "../forecasts/horizons";
import type { Asset, Position } from "./assets";
import type { Draws } from "./copula";

/** The confidence, in percent, of the shortfall that is shared out among the holdings. */
export const [MAIN_CONFIDENCE] = confidenceLevels;
/** Growth is worked out at this many normal scores in each unit, and read off between them. */
const STEPS_A_SCORE = 32;
/** No rank among a hundred thousand draws lies further out. */
const FARTHEST_SCORE = 4.5;
/** As many as a projection draws. Each takes 12 MB with the most holdings. */
const HORIZONS_KEPT = 4;

export interface Simulation {
  assets: Asset[];
  draws: Draws;
}

export interface Risk {
  horizon: number;
  /** The change in the total in each draw, lowest first. */
  changes: Float64Array;
  /** Losses are positive. */
  tails: { confidence: number; valueAtRisk: number; shortfall: number }[];
  /** Each position's average loss in the draws behind the main shortfall. They add up to it. */
  parts: number[];
}

/** The change in the total that this share of the draws falls under. */
export function changeAt({ changes }: Pick<Risk, "changes">, chance: number): number {
  const above = Math.round(chance * changes.length);
  return (changes[above - 1] + changes[above]) / 2;
}

/** The security whose trading days the horizons count: a share, if there is one. */
export function calendarAmong(assets: Asset[]): Asset | undefined {
  const securities = assets.filter(({ isCurrency }) => !isCurrency);
  return securities.find((asset) => yearOf(asset) === contract.year) ?? securities[0];
}

export const yearAmong = (assets: Asset[]): number => yearOf(calendarAmong(assets) ?? assets[0]);

/** What 1 grows to at each step of the scores. Past the model's reach, its last day widens as √time. */
function growthOf(asset: Asset, horizon: number, year: number): Float64Array {
  const days = Math.max(Math.round((horizon * yearOf(asset)) / year), 1);
  const known = Math.min(days, reachOf(asset.forecast));
  const [quantiles, widening] = [quantilesAt(asset.forecast, known), Math.sqrt(days / known)];
  return new Float64Array(2 * FARTHEST_SCORE * STEPS_A_SCORE + 1).map((_, step) =>
    Math.exp(widening * returnAtZ(quantiles, step / STEPS_A_SCORE - FARTHEST_SCORE)),
  );
}

/** The asset's return in each draw, from the normal scores of its outcomes. */
function returnsOf(growth: Float64Array, scores: Float32Array): Float32Array {
  const returns = new Float32Array(scores.length);
  for (let draw = 0; draw < scores.length; draw++) {
    const place = (scores[draw] + FARTHEST_SCORE) * STEPS_A_SCORE;
    const step = place | 0;
    returns[draw] = growth[step] + (place - step) * (growth[step + 1] - growth[step]) - 1;
  }
  return returns;
}

const keptReturns = new WeakMap<Draws, Map<number, Float32Array[]>>();

/** Each asset's return in each draw. They are kept, since a what-if changes only the positions. */
function returnsAt({ assets, draws }: Simulation, horizon: number): Float32Array[] {
  const kept = keptReturns.get(draws) ?? new Map<number, Float32Array[]>();
  const year = yearAmong(assets);
  const returns =
    kept.get(horizon) ?? assets.map((asset, i) => returnsOf(growthOf(asset, horizon, year), draws.scores[i]));
  kept.delete(horizon);
  keptReturns.set(draws, new Map([...kept, [horizon, returns] as const].slice(-HORIZONS_KEPT)));
  return returns;
}

export function riskAt(simulation: Simulation, positions: Position[], horizon: number): Risk {
  const returns = returnsAt(simulation, horizon);
  const count = returns[0].length;
  const still = new Float32Array(count);

  /** Add the position's change in each of the `chosen` draws to `sums`. */
  function add({ value, priceAsset, rateAsset }: Position, chosen: Int32Array, sums: Float64Array): void {
    const [own, rate] = [priceAsset, rateAsset].map((place) => returns[place ?? -1] ?? still);
    for (let at = 0; at < chosen.length; at++) {
      const draw = chosen[at];
      sums[at] += value * (own[draw] + rate[draw] * (1 + own[draw]));
    }
  }

  const every = new Int32Array(count).map((_, draw) => draw);
  const totals = new Float64Array(count);
  for (const position of positions) add(position, every, totals);
  const changes = totals.toSorted();
  const tailSize = (confidence: number) => (count * (100 - confidence)) / 100;
  const meanLoss = (losses: Float64Array) => -losses.reduce((sum, change) => sum + change) / losses.length;
  const edge = changes[tailSize(MAIN_CONFIDENCE) - 1];
  const worst = every.filter((draw) => totals[draw] <= edge);
  return {
    horizon,
    changes,
    tails: confidenceLevels.map((confidence) => ({
      confidence,
      valueAtRisk: -changeAt({ changes }, 1 - confidence / 100),
      shortfall: meanLoss(changes.subarray(0, tailSize(confidence))),
    })),
    parts: positions.map((position) => {
      const own = new Float64Array(worst.length);
      add(position, worst, own);
      return meanLoss(own);
    }),
  };
}
