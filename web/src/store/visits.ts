/** How far the user has seen each followed symbol's prices. A visit lasts a day, so a reload loses no news. */
import { today } from "../prices/calendars";
import { collection } from "./collection";
import { keyOf, type Listing, type ListingId } from "./listing";

export interface Visit {
  day: number;
  /** The date of the last price at this visit, and at the one before. */
  seen: string;
  since: string;
  /** The user has put its news away. */
  isRead?: boolean;
}

const visits = collection<Visit>(
  "visits",
  ({ day, seen, since }) => Number.isFinite(day) && typeof seen === "string" && typeof since === "string",
);

export const isRead = (listing: Listing): boolean => Boolean(visits.items.value?.get(keyOf(listing))?.isRead);

/** The date of the last price at the visit before the latest, or "" if there was none. */
export const lastSeenBefore = (listing: ListingId): string =>
  visits.items.value?.get(keyOf(listing))?.since ?? "";

/** Today's visit to a symbol, which `noteVisits` stores. `seenBefore` stands in for an unnoted earlier one. */
export async function visitTo(listing: Listing, seenBefore = listing.last): Promise<Visit> {
  await visits.ready;
  const earlier = visits.items.peek()?.get(keyOf(listing));
  const [day, seen] = [today(), listing.last];
  if (earlier?.day === day && earlier.seen === seen) return earlier;
  const isUnderWay = earlier?.day === day && !earlier.isRead;
  return { day, seen, since: (isUnderWay ? earlier.since : earlier?.seen) ?? seenBefore };
}

export const noteVisits = (made: [Listing, Visit][]): Promise<void> =>
  visits.change(made.map(([listing, visit]) => [keyOf(listing), visit]));
