/** The distribution behind a set of quantiles: linear in z-scores between and beyond the levels. */

import contract from "@spec/contract.json";
import erfc from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";

/** Log returns at the contract's levels, lowest first. */
export type Quantiles = ArrayLike<number>;
export type Odds = [down: number, flat: number, up: number];

/** The log returns between which a move counts as flat. */
export const FLAT_RETURNS = [Math.log1p(-contract.flat), Math.log1p(contract.flat)] as const;

const NARROWEST = 1e-12;

export function normalChance(z: number): number {
  return erfc(-z / Math.SQRT2) / 2;
}

export function normalScore(chance: number): number {
  return -Math.SQRT2 * erfcinv(2 * chance);
}

/** Read `to` where `from` has `value`, carrying the first and the last segments on outwards. */
function interpolate(from: Quantiles, to: Quantiles, value: number): number {
  let upper = 1;
  while (upper < from.length - 1 && from[upper] < value) upper++;
  const share = (value - from[upper - 1]) / Math.max(from[upper] - from[upper - 1], NARROWEST);
  return to[upper - 1] + share * (to[upper] - to[upper - 1]);
}

/** The z-score that has the same chance below it as this log return. */
export function zScoreOf(quantiles: Quantiles, logReturn: number): number {
  return interpolate(quantiles, contract.normalScores, logReturn);
}

/** The chance of a log return at or under the one given. */
export function chanceBelow(quantiles: Quantiles, logReturn: number): number {
  return normalChance(zScoreOf(quantiles, logReturn));
}

/** The inverse of `zScoreOf`. */
export function returnAtZ(quantiles: Quantiles, z: number): number {
  return interpolate(contract.normalScores, quantiles, z);
}

/** The standard deviation of the log return up to each day. It never falls from one day to the next. */
export function cumulativeSigmas(days: readonly Quantiles[]): number[] {
  let widest = 0;
  return days.map((day) => (widest = Math.max(widest, (returnAtZ(day, 1) - returnAtZ(day, -1)) / 2)));
}

/** The log returns that bound the central band with this chance, in percent. */
export function band(quantiles: Quantiles, percent: number): [low: number, high: number] {
  const z = normalScore(0.5 + percent / 200);
  return [returnAtZ(quantiles, -z), returnAtZ(quantiles, z)];
}

export function odds(quantiles: Quantiles): Odds {
  const [down, notUp] = FLAT_RETURNS.map((edge) => chanceBelow(quantiles, edge));
  return [down, notUp - down, 1 - notUp];
}
