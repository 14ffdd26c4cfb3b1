import contract from "@spec/contract.json";
import { weekday } from "../prices/calendars";
import type { ExtraSeries, Prices } from "../prices/prices";

export function checkLength({ symbol, days }: Prices, rows = days.length): void {
  if (rows >= contract.minRows) return;
  throw new Error(
    `${symbol} needs at least ${contract.minRows} rows of daily prices for a forecast, and has ${rows}. ` +
      "Use a longer history.",
  );
}

/** Twin of forecasts/windows.py: one array of 32-bit floats a channel, worked out in 64 bits. */
export function logBars(prices: Prices, extras: ExtraSeries[] = []): Float32Array[] {
  const { days, close, adjClose, volume } = prices;
  const channel = (valueAt: (row: number) => number) => {
    const values = new Float32Array(days.length);
    for (let row = 0; row < days.length; row++) {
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

/**
 * The latest row of `extra` that was known at each close of `prices`, or -1. Another exchange may close
 * later on the same date, so only the same exchange's same day counts.
 */
function knownOn(prices: Prices, extra: ExtraSeries): Int32Array {
  const lag = prices.calendar && prices.calendar === extra.calendar ? 0 : 1;
  let row = -1;
  return prices.days.map((day) => {
    while (extra.days[row + 1] <= day - lag) row++;
    return day - lag - extra.days[row] <= contract.extraMaxAgeDays ? row : -1;
  });
}

/** `bars` with a missing day for each weekday that has no row, and the place of each row among them. */
export function withHolidays(bars: Float32Array[], days: Int32Array): [Float32Array[], Int32Array] {
  const places = new Int32Array(days.length);
  for (let row = 1; row < days.length; row++) {
    let step = 0;
    for (let day = days[row]; day > days[row - 1] && step < contract.longestBreak; day--) {
      if (weekday(day) < 5) step++;
    }
    places[row] = places[row - 1] + Math.max(step, 1);
  }
  const spaced = bars.map((values) => {
    const channel = new Float32Array(places[days.length - 1] + 1).fill(contract.missing);
    for (let row = 0; row < days.length; row++) channel[places[row]] = values[row];
    return channel;
  });
  return [spaced, places];
}

/** The bars of one symbol, and the row that a window of them ends on. */
export type WindowEnd = [bars: Float32Array[], origin: number];

/** (ends, channels, window), oldest day first. Days before the first row are missing. */
export function windows(ends: WindowEnd[], window: number): Float32Array {
  const channels = ends[0]?.[0].length ?? 0;
  const cut = new Float32Array(ends.length * channels * window).fill(contract.missing);
  ends.forEach(([bars, origin], i) =>
    bars.forEach((values, channel) => {
      const recent = values.subarray(Math.max(0, origin + 1 - window), origin + 1);
      cut.set(recent, (i * channels + channel + 1) * window - recent.length);
    }),
  );
  return cut;
}
