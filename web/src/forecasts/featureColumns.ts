/**
 * Turn features, which are other columns of a symbol's own price file, into extra series. The twin of
 * feature_columns.py.
 */
import { isoDate } from "../prices/calendars";
import type { Prices } from "../prices/prices";
import type { Delayed } from "./extras";

/** Each as it was known at `origin`. A daily column must not pass off an old value as that day's. */
export function featureSeries(prices: Prices, features: string[], origin: number): Delayed[] {
  const columns = Object.entries(prices.otherColumns ?? {});
  return features.map((name) => {
    const [, values] =
      columns.find(([header]) => header === name) ??
      columns.find(([header]) => header.toUpperCase() === name.toUpperCase()) ??
      [];
    const rows = [...(values?.subarray(0, origin + 1).keys() ?? [])].filter((row) =>
      Number.isFinite(values?.[row]),
    );
    const longestGap = rows.reduce((most, row, i) => Math.max(most, row - (rows[i - 1] ?? row)), 1);
    if (!values || !(origin - rows[rows.length - 1] < longestGap)) {
      const day = isoDate(prices.days[origin]);
      throw new Error(
        `This model needs a column ${name} beside the prices, filled in up to ${day}. Open a file that has it.`,
      );
    }
    const value = Float64Array.from(rows, (row) => values[row]);
    const days = Int32Array.from(rows, (row) => prices.days[row]);
    return { name, calendar: "", lag: 0, days, value, volume: value.map(() => NaN) };
  });
}
