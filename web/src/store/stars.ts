/** The symbols that the user follows. */
import { collection } from "./collection";
import { keyOf, type ListingId } from "./listing";

interface Star {
  /** When it was last looked at, in Unix milliseconds. The site reopens on the latest. */
  openedAt: number;
}

const stars = collection<Star>("stars", ({ openedAt }) => Number.isFinite(openedAt));

export const starOf = (listing: ListingId): Star | undefined => stars.items.value?.get(keyOf(listing));

export const isStarred = (listing: ListingId): boolean => starOf(listing) !== undefined;

/** Starring a symbol again notes that it has been looked at. */
export const setStar = (listing: ListingId, isOn: boolean): Promise<void> =>
  isOn ? stars.change([[keyOf(listing), { openedAt: Date.now() }]]) : stars.change([], [keyOf(listing)]);
