/** Repair an open, a high or a low that cannot be right. */
import { farOutsideRange, misplacedPoint, rounding, wicks as WICKS } from "@spec/cleaning.json";
import type { Repair } from "../prices";
import { logReturns, addRepair, type Bars } from "./bars";
import { againstUsual, hasHeavyVolume, isFewTicks, JUMP, recentVolatility } from "./usual";

const FAR = Math.exp(JUMP);

/** Blank prices of zero or less, and put highs above lows. */
export function repairImpossible({ days, open, high, low, volume }: Bars, repairs: Repair[]): void {
  const [nonPositive, swapped]: number[][] = [[], []];
  days.forEach((day, row) => {
    if (open[row] <= 0 || high[row] <= 0 || low[row] <= 0) {
      nonPositive.push(day);
      for (const column of [open, high, low]) if (column[row] <= 0) column[row] = NaN;
    }
    if (volume[row] < 0) volume[row] = NaN;
    if (high[row] < low[row]) {
      swapped.push(day);
      [high[row], low[row]] = [low[row], high[row]];
    }
  });
  addRepair(repairs, "nonPositiveBar", nonPositive);
  addRepair(repairs, "highBelowLow", swapped);
}

/** Make the rest of each bar agree with its close, which is trusted by now. */
export function repairRanges(bars: Bars, repairs: Repair[]): void {
  const { days, open, high, low, close } = bars;
  const [broken, widened, doubted]: number[][] = [[], [], []];
  const returns = logReturns(close);
  days.forEach((day, row) => {
    const badRange = isOutside(bars, row, close[row], farOutsideRange);
    const wick = badRange ? undefined : blankFarWicks(bars, returns, row);
    const badOpen = isOutside(bars, row, open[row], farOutsideRange);
    if (badOpen || badRange || wick === "blanked") broken.push(day);
    else if (wick) doubted.push(day);
    // An open that agrees with a wrong range is as wrong as the range.
    if (badOpen !== badRange) open[row] = NaN;
    if (badRange) high[row] = low[row] = NaN;

    if (isOutside(bars, row, close[row], rounding) || isOutside(bars, row, open[row], rounding)) {
      widened.push(day);
    }
    high[row] = Math.max(high[row], close[row], open[row] || close[row]);
    low[row] = Math.min(low[row], close[row], open[row] || close[row]);
  });
  addRepair(repairs, "brokenBar", broken);
  addRepair(repairs, "outsideRange", widened);
  addRepair(repairs, "wideBar", doubted);
}

export const isOutside = ({ high, low }: Bars, row: number, price: number, margin: number): boolean =>
  price > high[row] * (1 + margin) || price * (1 + margin) < low[row];

/**
 * Blank or doubt a price that is far beyond the close and the close before. It is wrong if it is further
 * than a flash crash goes, or very far on a day of ordinary volume.
 */
function blankFarWicks(bars: Bars, returns: Float64Array, row: number): "blanked" | "doubted" | undefined {
  const { open, high, low, close, volume } = bars;
  const before = close[Math.max(0, row - 1)];
  const [top, bottom] = [Math.max(before, close[row]), Math.min(before, close[row])];
  let outcome: ReturnType<typeof blankFarWicks>;
  for (const column of [open, high, low]) {
    if (!(column[row] > top * FAR || column[row] * FAR < bottom)) continue;
    const nearest = column[row] > top ? top : bottom;
    const [wick, usual] = [Math.abs(Math.log(column[row] / nearest)), recentVolatility(returns, row)];
    if (wick <= WICKS.leastMoves * usual || isFewTicks(bars, row, column[row], nearest)) continue;
    const quiet = againstUsual(volume, row) < Math.log(WICKS.quietVolume);
    const busy = hasHeavyVolume(bars, row);
    if (
      wick > Math.log(quiet ? WICKS.quietFactor : misplacedPoint) ||
      (!busy && wick > WICKS.sureMoves * usual)
    ) {
      [column[row], outcome] = [NaN, "blanked"];
    } else if (!busy) outcome ??= "doubted";
  }
  return outcome;
}
