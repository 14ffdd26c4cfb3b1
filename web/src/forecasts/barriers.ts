/**
 * The chance that a Brownian motion reaches a barrier, within a time over which its sigma is 1. The twin of
 * forecasts/barriers.py. Distances are positive, and `drift` is towards the barrier.
 */

import { normalChance } from "./distribution";

/** All but 1 path in 18,000 have left a corridor this wide, so a narrower one is scaled up to it. */
const NARROWEST_CORRIDOR = 0.7;
/** Pairs of mirror images. The next would lie 5.6 sigmas away or more. */
const REFLECTIONS = 4;
const LEAST_WIDTH = 1e-12;
/** Under this z-score a chance nears the smallest float, and its log comes from the tail's series. */
const DEEP_TAIL = -35;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** The chance of reaching the barrier. */
export function reaches(distance: number, drift: number): number {
  return Math.min(imageTerm(distance, distance, drift), 1);
}

/** The chance of reaching the barrier before another that lies on the opposite side. */
export function reachesFirst(distance: number, other: number, drift: number): number {
  const scale = Math.max(NARROWEST_CORRIDOR / Math.max(distance + other, LEAST_WIDTH), 1);
  const near = distance * scale;
  const width = (distance + other) * scale;
  let chance = 0;
  for (let turn = 0; turn < REFLECTIONS; turn++) {
    chance += imageTerm(2 * turn * width + near, near, drift / scale);
    chance -= imageTerm(2 * (turn + 1) * width - near, near, drift / scale);
  }
  return clamp(chance, 0, 1);
}

/** One term of the method of images. It is summed in logs, since a calm fund's drift is many sigmas. */
function imageTerm(image: number, distance: number, drift: number): number {
  const direct = drift * (distance - image) + logChance(drift - image);
  const mirrored = drift * (distance + image) + logChance(-drift - image);
  return Math.exp(Math.min(direct, 0)) + Math.exp(Math.min(mirrored, 0));
}

function logChance(z: number): number {
  if (z > DEEP_TAIL) return Math.log(normalChance(z));
  return -(z ** 2) / 2 - Math.log(-z * Math.sqrt(2 * Math.PI)) - 1 / z ** 2;
}
