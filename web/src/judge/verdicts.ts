/** Whether a difference in loss, or a band's failure, is more than luck. */

import rules from "@spec/judge.json";
import betainc from "@stdlib/math-base-special-betainc";
import studentCdf from "@stdlib/stats-base-dists-t-cdf";
import { mean } from "../support/matrices";
import type { TTest } from "./scorecard";

export function sampleDeviation(values: ArrayLike<number> & Iterable<number>): number {
  let [sum, squares] = [0, 0];
  for (const value of values) sum += value;
  for (const value of values) squares += (value - sum / values.length) ** 2;
  return values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : 0;
}

/** Keep origins one horizon apart: a test that counts overlapping outcomes finds skill in noise. */
export function nonOverlapping<T extends { origin: number }>(outcomes: T[], horizon: number): T[] {
  const kept: T[] = [];
  for (const outcome of outcomes) {
    if (outcome.origin >= (kept.at(-1)?.origin ?? -Infinity) + horizon) kept.push(outcome);
  }
  return kept;
}

/**
 * The first watched band that held too seldom, or else too often, for luck to explain. Coverage comes from
 * overlapping forecasts, and is tested as a binomial share of just the separate `periods`.
 */
export function bandFailure(coverage: Record<string, number>, periods: number) {
  for (const verdict of ["too narrow", "too wide"] as const) {
    for (const band of rules.watchedBands) {
      const [share, due] = [coverage[band], band / 100].map((held) =>
        verdict === "too narrow" ? held : 1 - held,
      );
      const count = share * periods;
      if (share < due - rules.bandLeeway && betainc(1 - due, periods - count, count + 1) < rules.bandChance) {
        return { verdict, failed_band: band };
      }
    }
  }
}

function pValue(differences: number[]): number {
  const size = Math.abs(mean(differences));
  if (size < rules.negligibleLoss) return 1;
  const error = sampleDeviation(differences) / Math.sqrt(differences.length);
  return error ? 2 * studentCdf(-size / error, differences.length - 1) : 0;
}

/**
 * Two-sided t-tests of the model's loss less each baseline's. It is better only if it beats them all, and
 * worse only if it loses to them all.
 */
export function tTest(...differences: number[][]): TTest {
  const origins = differences[0].length;
  if (origins < rules.minOrigins) return { verdict: "too little data", p_value: null, origins };
  const isLower = differences.map((over) => mean(over) < 0);
  const p_value = new Set(isLower).size > 1 ? 1 : Math.max(...differences.map(pValue));
  if (p_value >= rules.significance) return { verdict: "no different", p_value, origins };
  return { verdict: isLower[0] ? "better" : "worse", p_value, origins };
}
