import { computed, signal } from "@preact/signals";
import { collectionsRead } from "./collection";
import { imported, loadImport } from "./imported";
import { splitChoicesFor, withSplitChoices } from "./splitChoices";
import { typedEarnings, withEarnings } from "./earnings";
import { hasRecentPlan } from "./plans";
import { idByName, type Listing, spellingOf } from "./listing";
import { withOwnRows } from "./ownRows";
import { starOf } from "./stars";
import { typedUnits, withUnits } from "./units";
import { fetchCatalogue, fetchPrices, FORMAT, type Published, type PublishedCatalogue } from "./published";
import { dayNumber } from "../prices/calendars";
import type { Prices } from "../prices/prices";
import { askServer } from "../support/site";

export { type Listing, paramsOf } from "./listing";
export type { ModelListing } from "./published";

export interface Catalogue extends PublishedCatalogue {
  /** Set by `tickercast serve`, which can fetch any symbol. */
  live?: boolean;
  /** False where the host has turned off the browser's own fetching from outside services. */
  liveServices?: boolean;
  /** Another address for the stock data set, or "off". */
  stockData?: string;
  symbols: Listing[];
}

export const catalogue = signal<Catalogue>({
  format: FORMAT,
  title: document.title,
  opening: null,
  symbols: [],
  models: [],
});

function listingFrom({ id, closes, ...listing }: Published): Listing {
  const fingerprint = closes?.length === 3 ? Float32Array.of(dayNumber(listing.last), ...closes) : undefined;
  return { ...listing, id: id || idByName(listing), fingerprint };
}

function combined(published: Listing, own?: Listing): Listing {
  if (!own) return published;
  const fingerprint = Float32Array.from([...(published.fingerprint ?? []), ...(own.fingerprint ?? [])]);
  return { ...published, ownRows: own.symbol, last: [published.last, own.last].sort()[1], fingerprint };
}

/**
 * Imported, published and sample symbols, in that order, and each security once. The user's rows of a published
 * symbol are part of it, and a sample gives way to either.
 */
export const listings = computed((): Listing[] => {
  const own = new Map(imported.value.map((listing) => [listing.id, listing]));
  const [site, samples] = ["site", "sample"].map((kind) =>
    catalogue.value.symbols.filter(({ from }) => from === kind),
  );
  const [ids, names] = [
    new Set(site.map(({ id }) => id)),
    new Set(site.map(({ symbol }) => spellingOf(symbol))),
  ];
  return [
    ...imported.value.filter(({ id }) => !ids.has(id)),
    ...site.map((listing) => combined(listing, own.get(listing.id))),
    ...samples.filter(({ id, symbol }) => !own.has(id) && !names.has(spellingOf(symbol))),
  ];
});

export const listingWithId = (id?: string): Listing | undefined =>
  listings.value.find((listing) => listing.id === id);

/** The starred symbols that can be opened, the one last looked at first. */
export const starred = computed(() => {
  const openedAt = (listing: Listing) => starOf(listing)?.openedAt ?? 0;
  return listings.value.filter(starOf).sort((a, b) => openedAt(b) - openedAt(a));
});

/** The symbols that are starred or have a recent plan. */
export const followed = computed(() =>
  listings.value.filter((listing) => starOf(listing) ?? hasRecentPlan(listing)),
);

/** The shell waits for this before it shows any view. */
export async function loadCatalogue(): Promise<void> {
  const [loaded] = await Promise.all([fetchCatalogue(), collectionsRead()]);
  catalogue.value = { ...loaded, symbols: loaded.symbols.map(listingFrom) };
}

/** The listing that an address names. A link to a sample that has given way still opens it. */
export function findListing(symbol: string, from = "site"): Listing | undefined {
  const ofKind = [...imported.value, ...catalogue.value.symbols].filter((listing) => listing.from === from);
  const found =
    ofKind.find((listing) => listing.symbol === symbol) ??
    ofKind.find((listing) => listing.symbol.toUpperCase() === symbol.toUpperCase());
  const isShared = found && from !== "sample" && listingWithId(found.id)?.ownRows;
  return isShared ? listingWithId(found.id) : found;
}

/** Have the backend fetch a symbol that is missing or behind, and list it. Only where `catalogue.live`. */
export async function fetchLive(symbol: string): Promise<Listing> {
  const { listing } = await askServer<{ listing: Published }>("api/symbols", { symbol });
  const fresh = listingFrom(listing);
  const known = catalogue.value.symbols.find(
    ({ symbol, from }) => symbol === fresh.symbol && from === "site",
  );
  if (known && known.file === fresh.file) return known;
  const others = catalogue.value.symbols.filter((other) => other !== known);
  catalogue.value = { ...catalogue.value, symbols: [fresh, ...others] };
  return fresh;
}

/** A listing's prices, with nothing that was typed. They are what new rows are compared with and joined to. */
export async function loadRows(listing: Listing, file = listing.file): Promise<Prices> {
  if (!file) return loadImport(listing.symbol);
  const prices = await fetchPrices(file, listing.symbol);
  return listing.ownRows ? withOwnRows(prices, await loadImport(listing.ownRows)) : prices;
}

async function load(file: string | undefined, listing: Listing): Promise<Prices> {
  const prices = withSplitChoices(await loadRows(listing, file), splitChoicesFor(listing));
  return withUnits(withEarnings(prices, typedEarnings(listing)), typedUnits(listing));
}

export const loadPrices = (listing: Listing): Promise<Prices> => load(listing.file, listing);

/** Enough rows for the pretrained model's last two forecasts. Far quicker over many symbols. */
export const loadRecentPrices = (listing: Listing): Promise<Prices> =>
  load((!listing.ownRows && listing.recent) || listing.file, listing);
