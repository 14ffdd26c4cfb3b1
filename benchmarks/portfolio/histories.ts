import type { PriceSeries } from "../../web/src/risk/series";

/** By symbol, as JSON carries them. */
export type Histories = Record<string, { calendar: string; days: number[]; adjClose: number[] }>;

export const typed = (histories: Histories): Record<string, PriceSeries> =>
  Object.fromEntries(
    Object.entries(histories).map(([symbol, { calendar, days, adjClose }]) => [
      symbol,
      { security: { exchange: calendar }, days: Int32Array.from(days), adjClose: Float64Array.from(adjClose) },
    ]),
  );
