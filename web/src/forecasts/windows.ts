import contract from "@spec/contract.json";
import { weekday } from "../prices/calendars";
import type { Prices } from "../prices/prices";
import { type Delayed, knownOn } from "./extras";

export function checkLength({ symbol, days }: Prices, rows = days.length): void {
  if (rows >= contract.minRows) return;
  throw new Error(
    `${symbol} needs at least ${contract.minRows} rows of daily prices for a forecast, and has ${rows}. ` +
      "Use a longer history.",
  );
}

/**
 * Twin of forecasts/windows.py: one array of 32-bit floats a channel, worked out in 64 bits. Rows before
 * `from` are left at zero.
 */
export function logBars(prices: Prices, extras: Delayed[] = [], from = 0): Float32Array[] {
  const { days, close, adjClose, volume } = prices;
  const channel = (valueAt: (row: number) => number) => {
    const values = new Float32Array(days.length);
    for (let row = from; row < days.length; row++) {
      const value = valueAt(row);
      values[row] = Number.isFinite(value) ? value : contract.missing;
    }
    return values;
  };
  const adjustment = (row: number) => adjClose[row] / close[row];
  const overPrevious = (price: number, row: number) => (row ? Math.log(price / adjClose[row - 1]) : NaN);
  return [
    ...[prices.open, prices.high, prices.low].map((quoted) =>
      channel((row) => overPrevious(quoted[row] * adjustment(row), row)),
    ),
    channel((row) => overPrevious(adjClose[row], row)),
    channel((row) => Math.log(volume[row] / adjustment(row))),
    ...extras.flatMap((extra) => {
      const known = knownOn(prices, extra);
      return [
        channel((row) => Math.asinh(extra.value[known[row]])),
        channel((row) => Math.log(extra.volume[known[row]])),
      ];
    }),
  ];
}

/** The places by which a window that counts weekdays moves on, from a day to the row after it. */
export function weekdaySteps(before: number, after: number): number {
  let steps = 0;
  for (let day = after; day > before && steps < contract.longestBreak; day--) if (weekday(day) < 5) steps++;
  return Math.max(steps, 1);
}

/**
 * Space the bars out by weekday. This gives `bars` with a missing day for each weekday that has no row, and
 * the place of each row among them.
 */
export function withHolidays(bars: Float32Array[], days: Int32Array): [Float32Array[], Int32Array] {
  const places = new Int32Array(days.length);
  for (let row = 1; row < days.length; row++) {
    places[row] = places[row - 1] + weekdaySteps(days[row - 1], days[row]);
  }
  const spaced = bars.map((values) => {
    const channel = new Float32Array(places[days.length - 1] + 1).fill(contract.missing);
    for (let row = 0; row < days.length; row++) channel[places[row]] = values[row];
    return channel;
  });
  return [spaced, places];
}

/** Write the window that ends on a row, as (channels, window) with the oldest day first. */
export function cutWindow(bars: Float32Array[], end: number, into: Float32Array, padding = contract.missing) {
  const window = into.length / bars.length;
  bars.forEach((values, channel) => {
    const recent = values.subarray(Math.max(0, end + 1 - window), end + 1);
    const start = (channel + 1) * window - recent.length;
    into.fill(padding, channel * window, start).set(recent, start);
  });
}
