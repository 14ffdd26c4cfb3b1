/** A Student-t copula: which outcomes of several holdings come together, apart from how large each is. */
import { randomGamma, randomLcg, randomNormal } from "d3-random";
import { normalScore } from "../../forecasts/distribution";
import { correlationRoot, dot } from "../../support/matrices";
import { countBelow } from "./history";

export const DRAWS = 10_000;
/** The fewer, the more often holdings have their worst days together. */
const DEGREES_OF_FREEDOM = 5;

/** The normal score in the middle of one of `count` equally likely steps. */
export const scoreOfRank = (rank: number, count: number): number => normalScore((rank + 0.5) / count);

/** By rank, so that one bad row or one takeover doesn't set a correlation. Ties share a score. */
function scoresOf(returns: number[]): number[] {
  const sorted = Float64Array.from(returns).sort();
  return returns.map((value) =>
    scoreOfRank((countBelow(sorted, value) + sorted.lastIndexOf(value)) / 2, returns.length),
  );
}

function ranksOf(values: Float64Array): Uint16Array {
  const sorted = values.toSorted();
  return new Uint16Array(values.length).map((_, draw) => countBelow(sorted, values[draw]));
}

/**
 * For each series of past returns, its rank in each draw, from 0 for its lowest outcome. Every rank is used
 * once, so each holding keeps exactly its own forecast, and chance decides only what happens together.
 */
export function drawRanks(returns: number[][], seed = 1): Uint16Array[] {
  const source = randomLcg(seed);
  const normal = randomNormal.source(source)();
  const variance = randomGamma.source(source)(DEGREES_OF_FREEDOM / 2, 2 / DEGREES_OF_FREEDOM);
  // A price that never moved has no correlations, and is drawn apart from the rest.
  const root = correlationRoot(returns.map(scoresOf)).map((row) =>
    row.some(Boolean) ? row : row.with(-1, 1),
  );
  const draws = root.map(() => new Float64Array(DRAWS));
  const shocks = new Float64Array(root.length);
  for (let draw = 0; draw < DRAWS; draw++) {
    const calm = Math.sqrt(variance());
    for (let i = 0; i < root.length; i++) {
      shocks[i] = normal();
      draws[i][draw] = dot(root[i], shocks) / calm;
    }
  }
  return draws.map(ranksOf);
}
