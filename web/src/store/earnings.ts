/** Earnings dates that the user typed. They stay on this device, and overrule those that came with the prices. */
import { merged } from "../prices/earnings";
import type { Prices } from "../prices/prices";
import type { EarningsDate } from "../prices/security";
import { collection } from "./collection";
import { keyOf, type ListingId } from "./listing";
import { writeUndoably } from "./undo";

const stored = collection<EarningsDate[]>(
  "earnings",
  (dates) =>
    Array.isArray(dates) && dates.every((one) => typeof one?.first === "string" && one.last >= one.first),
);

export const typedEarnings = (listing: ListingId): EarningsDate[] | undefined =>
  stored.items.value?.get(keyOf(listing));

/** Add and remove typed dates. A date that is replaced or removed can be brought back with Undo. */
export async function changeEarnings(listing: ListingId, added: EarningsDate[], removed?: EarningsDate) {
  const label = `${added.length ? "Changed" : "Removed"} an earnings date of ${listing.symbol}`;
  await writeUndoably(label, () => {
    const rest = (typedEarnings(listing) ?? []).filter(({ first }) => first !== removed?.first);
    const dates = merged(rest, added);
    return [{ table: stored.table, key: keyOf(listing), value: dates.length ? dates : undefined }];
  });
}

export const withEarnings = (prices: Prices, typed?: EarningsDate[]): Prices =>
  typed
    ? { ...prices, security: { ...prices.security, earnings: merged(prices.security.earnings, typed) } }
    : prices;
