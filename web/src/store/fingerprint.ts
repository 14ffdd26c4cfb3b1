/**
 * A quick test of whether rows may be a security's. A fingerprint is a list of samples, each a day and the three
 * closes up to it. It compares moves, which a later split or another unit leaves as they were.
 */
import contract from "@spec/contract.json";
import type { Prices } from "../prices/prices";

const CLOSES = 3;
const SAMPLE = 1 + CLOSES;
/** Any history that is long enough for a forecast holds a whole sample. */
const ROWS_APART = contract.minRows - CLOSES;
const MOST_COMPARED = 6;
/** What rounding and a dividend's restatement may change a move by: a cent, and a share of the price. */
const [TICK, SLACK] = [0.01, 2e-4];

/** The latest sample comes first. */
export function fingerprintOf({ days, close }: Pick<Prices, "days" | "close">): Float32Array {
  const samples: number[] = [];
  for (let row = days.length - 1; row >= CLOSES - 1; row -= ROWS_APART)
    samples.push(days[row], ...close.subarray(row + 1 - CLOSES, row + 1));
  return Float32Array.from(samples);
}

function movesAlike(ours: Float32Array, theirs: Float64Array): boolean {
  const margin = TICK / ours[0] + TICK / theirs[0] + SLACK;
  return ours.every((close, place) => Math.abs(close / ours[0] - theirs[place] / theirs[0]) <= margin);
}

/** Make a test of whether these prices have a fingerprint's moves, on half of the days that can be compared. */
export function matcherOf({ days, close }: Prices): (fingerprint: Float32Array) => boolean {
  const rows = new Map(Array.from(days, (day, row) => [day, row]));
  return (fingerprint) => {
    let [compared, alike] = [0, 0];
    for (let at = 0; at < fingerprint.length && compared < MOST_COMPARED; at += SAMPLE) {
      const end = (rows.get(fingerprint[at]) ?? 0) + 1;
      if (end < CLOSES) continue;
      compared++;
      if (movesAlike(fingerprint.subarray(at + 1, at + SAMPLE), close.subarray(end - CLOSES, end))) alike++;
    }
    return alike > 0 && 2 * alike >= compared;
  };
}
