/** Draw from a copula, which says which outcomes of several assets come together, and not how large each is. */
import { randomGamma, randomLcg, randomNormal } from "d3-random";
import type { Asset } from "./assets";
import { type Correlations, correlationsOf, movesOf, zScoreOfRank } from "./correlations";

/** Chosen by benchmarks/portfolio/portfolio_coverage.py, on origins before 2020. */
export const SETTINGS = {
  draws: 10_000,
  /** Student's degrees of freedom. The fewer, the more often assets have their wildest days together. */
  degreesOfFreedom: 10,
  /** How fast a shared fall deepens past an ordinary one. The steepest that cost no pinball loss. */
  steepness: 1.5,
  /** In days, of the weights of past returns. */
  halfLife: 125,
  seed: 1,
};

export type Settings = typeof SETTINGS;

export interface Draws {
  /** For each asset, the normal score of its outcome in each draw. */
  scores: Float32Array[];
  /** The days that the correlations come from, and how many of them each return covers. */
  days: Int32Array;
  span: number;
}

/** In standard deviations. Up to here assets fall together just as their past shows. */
const ORDINARY_FALL = 1;
/** Draws are ranked by counting them into this many bins, which is far quicker than sorting. */
const BINS = 2 ** 16;

/** The random numbers, which depend on no prices. A later asset leaves those of the earlier ones as they are. */
function randomDrawsOf({ draws, degreesOfFreedom, seed }: Settings) {
  const source = randomLcg(seed);
  const normal = randomNormal.source(source)();
  const variance = randomGamma.source(source)(degreesOfFreedom / 2, 2 / degreesOfFreedom);
  const column = () => Float64Array.from({ length: draws }, normal);
  const shocks: Float64Array[] = [];
  return {
    mixingScales: Float64Array.from({ length: draws }, () => 1 / Math.sqrt(variance())),
    scoresByRank: Float32Array.from({ length: draws }, (_, rank) => zScoreOfRank(rank, draws)),
    shocks(count: number) {
      while (shocks.length < count) shocks.push(column());
      return shocks.slice(0, count);
    },
  };
}

const keptDraws = new WeakMap<Settings, ReturnType<typeof randomDrawsOf>>();

/** Every rank is used once, so each asset keeps exactly its own forecast. */
function scoresByRank(values: Float64Array, scores: Float32Array): Float32Array {
  const binOf = (value: number) => ((1 + value / (2 + Math.abs(value))) * (BINS / 2)) | 0;
  const below = new Uint32Array(BINS + 1);
  for (let draw = 0; draw < values.length; draw++) below[binOf(values[draw]) + 1]++;
  for (let bin = 1; bin < BINS; bin++) below[bin] += below[bin - 1];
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
    (score) => score - settings.steepness * Math.max(-score - ORDINARY_FALL, 0) ** 2,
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
