/** What the sums of risk work on. Every amount is in the total's currency. */
import type { ModelOutputs } from "../../../forecasts/forecast";
import { sum } from "../../../support/matrices";
import type { History } from "../history";

/** Something whose price moves: a security in its own currency, or a currency in the total's. */
export interface Asset extends History {
  forecast: ModelOutputs;
  isCurrency?: boolean;
}

/** Money that follows a security, a currency, both or neither. Each is a place among the assets. */
export interface Stake {
  /** Negative for a short, or for borrowed cash. */
  value: number;
  security?: number;
  currency?: number;
}

export const totalOf = (stakes: Stake[]): number => sum(stakes.map(({ value }) => value));

/** The longs and the shorts together. Unlike the total, it is a measure of size for any portfolio. */
export const grossOf = (stakes: Stake[]): number => sum(stakes.map(({ value }) => Math.abs(value)));
