/** Splits as cleaned prices show them: a step in the quoted close that the adjusted close doesn't take. */
import type { Prices } from "./prices";

/** A rescaling is a dividend up to this ratio, and a split from there: the smallest usual one is 11 for 10. */
const LEAST_SPLIT = 1.09;

/** The ratio if it is large enough for a split, and else 1. */
export const splitIn = (ratio: number): number => (Math.max(ratio, 1 / ratio) > LEAST_SPLIT ? ratio : 1);

/** What a split on this row multiplies the quoted price by: 0.5 for 2 for 1, and 1 on any other day. */
export const splitOn = ({ close, adjClose }: Pick<Prices, "close" | "adjClose">, row: number): number =>
  splitIn(close[row] / adjClose[row] / (close[row - 1] / adjClose[row - 1]));
