/** Earnings dates that the user typed. They stay on this device, and overrule those that came with the prices. */
import { merged } from "../prices/earnings";
import type { Prices } from "../prices/prices";
import type { EarningsDate } from "../prices/security";
import { collection } from "./collection";
import { keyOf, type ListingId } from "./listing";

const stored = collection<EarningsDate[]>(
  "earnings",
  (reports) =>
    Array.isArray(reports) && reports.every((one) => typeof one?.first === "string" && one.last >= one.first),
);

export const earningsReady = stored.ready;

export const typedReports = (listing: ListingId): EarningsDate[] | undefined =>
  stored.items.value?.get(keyOf(listing));

export function changeReports(
  listing: ListingId,
  added: EarningsDate[],
  removed?: EarningsDate,
): Promise<void> {
  const rest = (typedReports(listing) ?? []).filter(({ first }) => first !== removed?.first);
  const reports = merged(rest, added);
  return stored.change(reports.length ? [[keyOf(listing), reports]] : [], [keyOf(listing)]);
}

export const withReports = (prices: Prices, typed?: EarningsDate[]): Prices =>
  typed
    ? { ...prices, security: { ...prices.security, earnings: merged(prices.security.earnings, typed) } }
    : prices;
