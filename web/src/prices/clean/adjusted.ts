/** Check the vendor's adjusted close, and fall back on the quoted one where it can't be used. */
import { adjusted as ADJUSTED, negative } from "@spec/cleaning.json";
import type { Repair } from "../prices";
import { logReturns, pick, addRepair, rowsWhere, type Bars } from "./bars";
import { JUMP } from "./usual";

/** Give every row an adjusted close, and say whether they are the vendor's. */
export function settleAdjusted({ days, close, adj_close: adjClose }: Bars, repairs: Repair[]): boolean {
  let latest = adjClose.findIndex((value) => value > 0);
  // Subtracting dividends takes old prices below zero, and inflates every move on the way there.
  const subtracted = adjClose.filter((value) => value < 0).length >= negative.strays;
  if (subtracted || latest < 0) {
    if (subtracted) addRepair(repairs, "quotedCloses", days);
    adjClose.set(close);
    return false;
  }
  const adjustAs = (row: number, other: number) =>
    (adjClose[row] = close[row] * (adjClose[other] / close[other]));
  const filled: number[] = [];
  days.forEach((day, row) => {
    if (adjClose[row] > 0) latest = row;
    else {
      adjustAs(row, latest);
      filled.push(day);
    }
  });
  addRepair(repairs, "adjusted", filled);

  const [quoted, adjusted] = [logReturns(close), logReturns(adjClose)];
  const soundFrom = endOfDistortion(quoted, adjusted);
  for (let row = 0; row < soundFrom; row++) adjustAs(row, soundFrom);
  addRepair(repairs, "quotedCloses", days.subarray(0, soundFrom));

  // An adjustment takes a jump out of the prices. It never puts one in.
  const rows = rowsWhere(
    days.length,
    (row) => row > soundFrom && Math.abs(adjusted[row]) > JUMP && Math.abs(quoted[row]) < JUMP / 2,
  );
  for (const row of rows) {
    const factor = close[row] / close[row - 1] / (adjClose[row] / adjClose[row - 1]);
    for (let later = row; later < days.length; later++) adjClose[later] *= factor;
  }
  addRepair(repairs, "adjustedJump", pick(days, rows));
  return true;
}

/**
 * Find the last row of the last stretch in which the two closes keep moving differently, or 0. Dividends part
 * them on a few days a year. Rounding or subtraction near zero does so on most days.
 */
function endOfDistortion(quoted: Float64Array, adjusted: Float64Array): number {
  const { apart, apartShare, rowsApart, within } = ADJUSTED;
  const rows = rowsWhere(
    quoted.length,
    (row) => Math.abs(adjusted[row] - quoted[row]) > Math.max(apart, apartShare * Math.abs(quoted[row])),
  );
  return rows.findLast((row, at) => row - rows[at + 1 - rowsApart] < within) ?? 0;
}
