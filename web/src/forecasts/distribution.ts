/** The distribution behind a set of quantiles: linear in normal scores between and beyond the levels. */

import contract from "@spec/contract.json";
import erfc from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";

/** Log returns at the contract's levels, lowest first. */
export type Quantiles = ArrayLike<number>;
export type Odds = [down: number, flat: number, up: number];

/** The log returns between which a move counts as flat. */
export const FLAT_RETURNS = [Math.log1p(-contract.flat), Math.log1p(contract.flat)] as const;

const NARROWEST = 1e-12;

export function normalChance(score: number): number {
  return erfc(-score / Math.SQRT2) / 2;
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

/** How unusual a log return is, in standard deviations of a normal distribution. */
export function scoreOf(quantiles: Quantiles, logReturn: number): number {
  return interpolate(quantiles, contract.normalScores, logReturn);
}

/** The chance of a log return at or under the one given. */
export function chanceBelow(quantiles: Quantiles, logReturn: number): number {
  return normalChance(scoreOf(quantiles, logReturn));
}

/** The inverse of `scoreOf`. */
export function returnAtScore(quantiles: Quantiles, score: number): number {
  return interpolate(contract.normalScores, quantiles, score);
}

/** The inverse of `chanceBelow`. */
export function returnAtChance(quantiles: Quantiles, chance: number): number {
  return returnAtScore(quantiles, normalScore(chance));
}

/** The log returns that bound the central band with this chance, in percent. */
export function band(quantiles: Quantiles, percent: number): [low: number, high: number] {
  const score = normalScore(0.5 + percent / 200);
  return [returnAtScore(quantiles, -score), returnAtScore(quantiles, score)];
}

export function odds(quantiles: Quantiles): Odds {
  const [down, notUp] = FLAT_RETURNS.map((edge) => chanceBelow(quantiles, edge));
  return [down, notUp - down, 1 - notUp];
}
