/** Find splits in cleaned prices: a step in the quoted close that the adjusted close doesn't take. */
import { gap, leastSplit } from "@spec/dividends.json";
import type { Prices } from "./prices";

/**
 * A rescaling is a dividend up to this ratio, and a split from there: the smallest usual one is 11 for 10.
 */
const LEAST_SPLIT = leastSplit;

/** The ratio if it is large enough for a split, and else 1. */
export const splitIn = (ratio: number): number => (Math.max(ratio, 1 / ratio) > LEAST_SPLIT ? ratio : 1);

/** What a split on this row multiplies the quoted price by: 0.5 for 2 for 1, and 1 on any other day. */
export const splitOn = ({ close, adjClose }: Pick<Prices, "close" | "adjClose">, row: number): number =>
  splitIn(close[row] / adjClose[row] / (close[row - 1] / adjClose[row - 1]));

/**
 * The quoted closes for a share as it is on the row `anchor`. Dividends, even large ones, still show as
 * drops.
 */
export function withoutSplits(
  { close, adjClose }: Pick<Prices, "close" | "adjClose">,
  anchor: number,
): Float64Array {
  let scale = 1;
  const closes = close.map((quoted, row) => {
    const step = adjClose[row] / quoted / (adjClose[row - 1] / close[row - 1]);
    if (Math.abs(Math.log(step)) >= gap.largest) scale *= step;
    return quoted * scale;
  });
  return closes.map((value) => (value * close[anchor]) / closes[anchor]);
}
