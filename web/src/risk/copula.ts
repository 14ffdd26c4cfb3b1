/** Draw from a copula, which says which outcomes of several assets come together, and not how large each is. */
import { copula, ordinaryFall, rankBins } from "@spec/risk.json";
import { mersenne } from "pure-rand/generator/mersenne";
import { normalScore } from "../forecasts/distribution";
import type { Asset } from "./assets";
import { type Correlations, correlationsOf, movesOf } from "./correlations";

/**
 * Chosen by benchmarks/portfolio/portfolio_coverage.py, on origins before 2020. With fewer `degreesOfFreedom`,
 * assets have their wildest days together more often. `steepness` is how fast a shared fall deepens past an
 * ordinary one, and is the steepest that cost no pinball loss.
 */
export const SETTINGS = copula;

export type Settings = typeof SETTINGS;

export interface Draws {
  /** For each asset, the normal score of its outcome in each draw. */
  scores: Float32Array[];
  /** The days that the correlations come from, and how many of them each return covers. */
  days: Int32Array;
  span: number;
}

/**
 * The random numbers, which depend on no prices. They are those of NumPy's `RandomState`, so that the command
 * agrees with the site. A later asset leaves those of the earlier ones as they are.
 */
function randomDrawsOf({ draws, degreesOfFreedom, seed }: Settings) {
  const source = mersenne(seed);
  const column = () =>
    new Float64Array(draws).map(() => normalScore(((source.next() >>> 0) + 0.5) / 2 ** 32));
  const mixed = Array.from({ length: degreesOfFreedom }, column);
  const shocks: Float64Array[] = [];
  return {
    mixingScales: new Float64Array(draws).map(
      (_, draw) => Math.sqrt(degreesOfFreedom) / Math.hypot(...mixed.map((normals) => normals[draw])),
    ),
    scoresByRank: new Float64Array(draws).map((_, rank) => normalScore((rank + 0.5) / draws)),
    shocks(count: number) {
      while (shocks.length < count) shocks.push(column());
      return shocks.slice(0, count);
    },
  };
}

const keptDraws = new WeakMap<Settings, ReturnType<typeof randomDrawsOf>>();

/**
 * Rank by counting into bins, which is far quicker than sorting. Every rank is used once, so each asset keeps
 * exactly its own forecast.
 */
function scoresByRank(values: Float64Array, scores: Float64Array): Float32Array {
  const binOf = (value: number) => ((1 + value / (2 + Math.abs(value))) * (rankBins / 2)) | 0;
  const below = new Uint32Array(rankBins + 1);
  for (let draw = 0; draw < values.length; draw++) below[binOf(values[draw]) + 1]++;
  for (let bin = 1; bin < rankBins; bin++) below[bin] += below[bin - 1];
  const ranked = new Float32Array(values.length);
  for (let draw = 0; draw < values.length; draw++) ranked[draw] = scores[below[binOf(values[draw])]++];
  return ranked;
}

/**
 * A Student-t copula whose shared move deepens in a large fall, so that correlations rise there. Deepening
 * every fall would overstate the everyday losses, and still leave a crash too mild.
 */
function draw({ loadings, root }: Correlations, settings: Settings): Float32Array[] {
  const random = keptDraws.get(settings) ?? randomDrawsOf(settings);
  keptDraws.set(settings, random);
  const shocks = random.shocks(root.length);
  // The shared move takes each rank once, so that luck leaves out none of its few deep falls.
  const shared = Float64Array.from(
    random.scoresByRank,
    (score) => score - settings.steepness * Math.max(-score - ordinaryFall, 0) ** 2,
  );
  const values = new Float64Array(settings.draws);
  return loadings.map((loading, i) => {
    const alone = Math.sqrt(Math.max(1 - loading ** 2, 0));
    values.fill(0);
    for (let j = 0; j <= i; j++) addTimes(values, shocks[j], root[i][j]);
    for (let at = 0; at < values.length; at++)
      values[at] = (loading * shared[at] + alone * values[at]) * random.mixingScales[at];
    return scoresByRank(values, random.scoresByRank);
  });
}

function addTimes(totals: Float64Array, values: Float64Array, factor: number): void {
  for (let at = 0; at < totals.length; at++) totals[at] += factor * values[at];
}

/** The same assets, in the same order, always give the same draws. Nothing after `origin` is used. */
export function drawsOf(assets: Asset[], origin: number, settings = SETTINGS): Draws {
  const moves = movesOf(assets, origin);
  const scores = draw(correlationsOf(assets, moves, settings.halfLife), settings);
  return { scores, days: moves.days, span: moves.span };
}
