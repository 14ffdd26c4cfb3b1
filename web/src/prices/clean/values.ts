/** Repairs within a bar. The close is trusted, and the rest is made to agree with it. */
import rules from "@spec/cleaning.json";
import type { Repair } from "../prices";
import { report, type Bars } from "./bars";

export function repairRanges({ days, open, high, low, close, volume }: Bars, repairs: Repair[]): void {
  const [nonPositive, swapped, broken, widened]: number[][] = [[], [], [], []];
  const outside = (row: number, price: number, margin: number) =>
    price > high[row] * (1 + margin) || price * (1 + margin) < low[row];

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

    const badRange = outside(row, close[row], rules.farOutsideRange);
    const badOpen = outside(row, open[row], rules.farOutsideRange);
    if (badOpen || badRange) broken.push(day);
    // An open that agrees with a wrong range is as wrong as the range.
    if (badOpen !== badRange) open[row] = NaN;
    if (badRange) high[row] = low[row] = NaN;

    if (outside(row, close[row], rules.rounding) || outside(row, open[row], rules.rounding))
      widened.push(day);
    high[row] = Math.max(high[row], close[row], open[row] || close[row]);
    low[row] = Math.min(low[row], close[row], open[row] || close[row]);
  });

  report(repairs, "nonPositiveBar", nonPositive);
  report(repairs, "highBelowLow", swapped);
  report(repairs, "brokenBar", broken);
  report(repairs, "outsideRange", widened);
}

/** Give every row an adjusted close, and say whether the vendor supplied any. */
export function fillAdjusted({ days, close, adj_close: adjusted }: Bars, repairs: Repair[]): boolean {
  let latest = adjusted.findIndex((value) => value > 0);
  if (latest < 0) {
    adjusted.set(close);
    return false;
  }
  const filled: number[] = [];
  days.forEach((day, row) => {
    if (adjusted[row] > 0) latest = row;
    else {
      adjusted[row] = close[row] * (adjusted[latest] / close[latest]);
      filled.push(day);
    }
  });
  report(repairs, "adjusted", filled);
  return true;
}
