/** Dividend yields that the user typed. They stay on this device, and overrule what the prices show. */
import { collection } from "./collection";
import { keyOf, type ListingId } from "./listing";
import { writeUndoably } from "./undo";

const yields = collection<number>("yields", (share) => share >= 0 && share <= 1);

export const yieldsReady = yields.ready;

export const typedYield = (listing: ListingId): number | undefined => yields.items.value?.get(keyOf(listing));

/** Save a yearly yield, as a share of the price. With none, the typed one is deleted. Either can be undone. */
export async function setYield(listing: ListingId, share?: number): Promise<void> {
  const label = `${share === undefined ? "Deleted" : "Replaced"} the dividend yield of ${listing.symbol}`;
  await writeUndoably(label, [{ table: yields.table, key: keyOf(listing), value: share }]);
}
