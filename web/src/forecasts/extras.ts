/** Match extra series, such as an index, to a model's names, set their lags, and refuse stale ones. */
import contract from "@spec/contract.json";
import { isoDate } from "../prices/calendars";
import type { ExtraSeries, Prices } from "../prices/prices";

/** A series, with the days by which training delayed it. Cards of format 1 don't say. */
export type Delayed = ExtraSeries & { lag?: number };

/** Case and a leading caret are ignored: a file of ^GSPC is called GSPC.csv. */
const bare = (name: string) => name.replace(/^\^/, "").toUpperCase();

export const seriesCalled = (name: string, given: ExtraSeries[]): ExtraSeries | undefined =>
  given.find((series) => bare(series.name) === bare(name));

/** The series that a card names, in its order, each with the lag that the model was trained with. */
export function asTrained(
  card: { extras: string[]; lags: number[] | null },
  given: ExtraSeries[],
): Delayed[] {
  return card.extras.map((name, place) => {
    const series = seriesCalled(name, given);
    if (series) return { ...series, lag: card.lags?.[place] };
    const others = given.length ? `, not ${given.map((other) => other.name).join(", ")}` : "";
    throw new Error(`This model also needs the series ${name}${others}.`);
  });
}

/**
 * A model keeps the lag that it was trained with, unless that would show it an exchange that closes later.
 */
function lagOf({ security: { exchange } }: Prices, extra: Delayed): number {
  if (exchange && extra.calendar && exchange !== extra.calendar) return 1;
  return extra.lag ?? (exchange && extra.calendar ? 0 : 1);
}

/** The latest row of `extra` that was known at each close of `prices`, or -1. */
export function knownOn(prices: Prices, extra: Delayed): Int32Array {
  const lag = lagOf(prices, extra);
  let row = -1;
  return prices.days.map((day) => {
    while (extra.days[row + 1] <= day - lag) row++;
    return day - lag - extra.days[row] <= contract.extraMaxAgeDays ? row : -1;
  });
}

/** Refuse a series that has no recent value at the origin: a model would take it for missing. */
export function requireCurrent(prices: Prices, extras: Delayed[], origin: number): void {
  for (const extra of extras) {
    if (knownOn(prices, extra)[origin] >= 0) continue;
    const [first, last] = [extra.days[0], extra.days[extra.days.length - 1]].map(isoDate);
    throw new Error(
      `This model needs ${extra.name} up to ${isoDate(prices.days[origin])}, but that series runs from ` +
        `${first} to ${last}.`,
    );
  }
}
