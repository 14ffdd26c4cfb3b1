/** Earnings dates that the user typed. They stay on this device, and overrule those that came with the prices. */
import { dayNumber } from "../prices/calendars";
import type { Prices, Report } from "../prices/prices";
import { collection } from "./collection";
import { keyOf, type ListingId } from "./listing";

/** Under half a quarter: two dates that are this near each other are for one report. */
const SAME_QUARTER_DAYS = 40;

const stored = collection<Report[]>(
  "earnings",
  (reports) =>
    Array.isArray(reports) && reports.every((one) => typeof one?.first === "string" && one.last >= one.first),
);

export const earningsReady = stored.ready;

export const typedReports = (listing: ListingId): Report[] | undefined =>
  stored.items.value?.get(keyOf(listing));

const isNear = (a: Report, b: Report): boolean =>
  Math.max(dayNumber(a.first) - dayNumber(b.last), dayNumber(b.first) - dayNumber(a.last)) <=
  SAME_QUARTER_DAYS;

/** Both in order, with each newer date in the place of the one that was known for its quarter. */
export function merged(known: Report[], newer: Report[]): Report[] {
  const others = known.filter((report) => !newer.some((one) => isNear(one, report)));
  return [...others, ...newer].sort((a, b) => a.first.localeCompare(b.first));
}

export function changeReports(listing: ListingId, added: Report[], removed?: Report): Promise<void> {
  const rest = (typedReports(listing) ?? []).filter(({ first }) => first !== removed?.first);
  const reports = merged(rest, added);
  return stored.change(reports.length ? [[keyOf(listing), reports]] : [], [keyOf(listing)]);
}

export const withReports = (prices: Prices, typed?: Report[]): Prices =>
  typed ? { ...prices, earnings: merged(prices.earnings ?? [], typed) } : prices;
