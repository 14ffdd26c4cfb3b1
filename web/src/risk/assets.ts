/** The assets and positions that risk is worked out from. Every amount is in the total's currency. */
import type { ModelOutputs } from "../forecasts/forecast";
import { sum } from "../support/matrices";
import type { PriceSeries } from "./series";

/** Something whose price moves: a security in its own currency, or a currency in the total's. */
export interface Asset extends PriceSeries {
  forecast: ModelOutputs;
  isCurrency?: boolean;
}

/** Money that follows a security, a currency, both or neither. Each is a place among the assets. */
export interface Position {
  /** Negative for a short, or for borrowed cash. */
  value: number;
  priceAsset?: number;
  rateAsset?: number;
}

export const totalOf = (positions: Position[]): number => sum(positions.map(({ value }) => value));

/** The longs and the shorts together. Unlike the total, it is a measure of size for any portfolio. */
export const grossOf = (positions: Position[]): number => sum(positions.map(({ value }) => Math.abs(value)));
