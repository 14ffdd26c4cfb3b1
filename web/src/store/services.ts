/** What the visitor has agreed to ask of outside price services, and which stored prices come from one. */
import { computed } from "@preact/signals";
import { ADDRESSES, addressOf, type ServiceName } from "../sources/origins";
import type { Instrument } from "../sources/service";
import { catalogue } from "./catalogue";
import { collection } from "./collection";
import { type Change, readEntry } from "./database";
import { FEEDS } from "./imported";
import { keyOf, type ListingId } from "./listing";

/** A service, or the sending of the portfolio's symbols to services. */
type ConsentScope = ServiceName | "holdings";

/** What keeps the stored prices of a listing up to date. */
export interface Feed extends Instrument {
  /** When to ask again, in Unix milliseconds. */
  dueAt: number;
  /** Whether the service's oldest rows have been fetched. */
  isWhole: boolean;
}

const isFeed = ({ service, symbol }: Feed) => Object.hasOwn(ADDRESSES, service) && typeof symbol === "string";

/** Secret, so that a backup carries neither a key nor a yes that was given on another device. */
const agreements = collection<{ key?: string }>("agreements", () => true, { isSecret: true });
const feeds = collection<Feed>(FEEDS, isFeed);

export const servicesReady = Promise.all([agreements.ready, feeds.ready]);

/** Whether this site lets a browser fetch. Under `serve`, the server does. */
export const servicesOn = computed(() => catalogue.value.liveServices !== false && !catalogue.value.live);

/** Where to ask a service, unless this site's host has turned it off. */
export const serviceAddress = (service: ServiceName): string | undefined =>
  servicesOn.value ? addressOf(service, catalogue.value.stockData) : undefined;

export const isOffered = (service: ServiceName): boolean => Boolean(serviceAddress(service));

export const hasAgreements = computed(() => Boolean(agreements.items.value?.size));

export const hasAgreed = (scope: ConsentScope): boolean => Boolean(agreements.items.value?.has(scope));

export const keyFor = (service: ServiceName): string | undefined => agreements.items.value?.get(service)?.key;

export const agree = (scope: ConsentScope, key?: string): Promise<void> =>
  agreements.change([[scope, { key }]]);

/** The key goes with it. */
export const withdraw = (scope: ConsentScope): Promise<void> => agreements.change([], [scope]);

export const feedOf = (listing: Pick<ListingId, "id">): Feed | undefined =>
  feeds.items.value?.get(keyOf(listing));

/** A listing's feed as it is on the disk, which another tab may have changed this instant. */
export const readFeed = (listing: ListingId) => readEntry(feeds.table, keyOf(listing), isFeed);

export const feedChange = (listing: ListingId, value: Feed): Change => ({
  table: feeds.table,
  key: keyOf(listing),
  value,
});
