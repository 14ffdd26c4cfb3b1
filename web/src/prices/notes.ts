/** Choose the repairs to show beside a forecast. The twin of backend/tickercast/prices/notes.py. */
import { recentRows } from "@spec/cleaning.json";
import { isoDate } from "./calendars";
import { DATES_NAMED, messageFor, someOf } from "./messages";
import type { Prices, Repair } from "./prices";

/** List the doubtful repairs and those near the last price, with one note for each kind. */
export function notesOnPrices({ days, repairs }: Pick<Prices, "days" | "repairs">): Repair[] {
  const recent = isoDate(days[Math.max(0, days.length - recentRows)]);
  const kinds = new Map<string, Repair[]>();
  for (const repair of [...repairs].sort((one, other) => other.date.localeCompare(one.date))) {
    const key = `${repair.kind} ${repair.doubtful}`;
    // A row with no date that can be read could be the last.
    if (repair.doubtful || !repair.date || repair.date >= recent) {
      kinds.set(key, [...(kinds.get(key) ?? []), repair]);
    }
  }
  return [...kinds.values()].map(summedUp);
}

/** List the jumps that may be splits or real moves, among those that change the return from `start` to `end`. */
export const doubtfulJumps = ({ repairs }: Pick<Prices, "repairs">, start: number, end: number): Repair[] =>
  repairs.filter(
    ({ kind, doubtful, date }) =>
      doubtful && (kind === "split" || kind === "jump") && date > isoDate(start) && date <= isoDate(end),
  );

function summedUp([latest, ...earlier]: Repair[]): Repair {
  if (!earlier.length) return latest;
  const dates = earlier.slice(0, DATES_NAMED).map(({ date }) => date || "undated");
  return {
    ...latest,
    message: messageFor("moreAlike", { message: latest.message, dates: someOf(dates, earlier.length) }),
  };
}
