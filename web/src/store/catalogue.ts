import { computed, signal } from "@preact/signals";
import { imported, importsReady, loadImport } from "./imported";
import { choicesFor, choicesReady, withChoices } from "./jumps";
import { earningsReady, typedReports, withReports } from "./earnings";
import { planOf, plansReady } from "./plans";
import type { Listing } from "./listing";
import { starOf, starsReady } from "./stars";
import { unpackPrices } from "./pack";
import type { Prices } from "../prices/prices";
import { fetchFile, remembered } from "../support/site";

export { type Listing, paramsOf } from "./listing";

const FORMAT = 1;

export interface ModelListing {
  /** `pretrained`, `walk` or a family. */
  name: string;
  /** The symbol that it was trained for, or null if it forecasts any. */
  symbol: string | null;
  folder: string;
  /** The file of the extra series that its card names. */
  extras?: string;
}

export interface Catalogue {
  format: number;
  title: string;
  opening: string | null;
  /** Set by `tickercast serve`, which can fetch any symbol. */
  live?: boolean;
  /** False where the host has turned off the browser's own fetching from outside services. */
  liveServices?: boolean;
  symbols: Listing[];
  models: ModelListing[];
}

export const catalogue = signal<Catalogue>({
  format: FORMAT,
  title: document.title,
  opening: null,
  symbols: [],
  models: [],
});

/** Imported, published and sample symbols, in that order. */
export const listings = computed(() => [...imported.value, ...catalogue.value.symbols]);

/** The starred symbols that can be opened, the one last looked at first. */
export const starred = computed(() => {
  const openedAt = (listing: Listing) => starOf(listing)?.openedAt ?? 0;
  return listings.value.filter(starOf).sort((a, b) => openedAt(b) - openedAt(a));
});

/** The symbols that are starred or have a saved plan. */
export const followed = computed(() =>
  listings.value.filter((listing) => starOf(listing) ?? planOf(listing)),
);

/** The shell waits for this before it shows any view. */
export async function loadCatalogue(): Promise<void> {
  const [response] = await Promise.all([
    fetchFile("catalogue.json", { cache: "no-cache" }),
    importsReady,
    choicesReady,
    earningsReady,
    plansReady,
    starsReady,
  ]);
  const loaded = (await response.json()) as Catalogue;
  if (loaded.format !== FORMAT)
    throw new Error("This site was published by another version. Reload the page.");
  catalogue.value = loaded;
}

export function findListing(symbol: string, from = "site"): Listing | undefined {
  const ofKind = listings.value.filter((listing) => listing.from === from);
  return (
    ofKind.find((listing) => listing.symbol === symbol) ??
    ofKind.find((listing) => listing.symbol === symbol.toUpperCase())
  );
}

/** Have the backend fetch a symbol that is missing or behind, and list it. Only where `catalogue.live`. */
export async function fetchLive(symbol: string): Promise<Listing> {
  const response = await fetchFile("api/symbols", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ symbol }),
  });
  const { listing: fresh, error } = (await response.json()) as { listing?: Listing; error?: string };
  if (!fresh) throw new Error(error);
  const known = findListing(fresh.symbol);
  if (known && known.file === fresh.file) return known;
  const others = catalogue.value.symbols.filter((listing) => listing !== known);
  catalogue.value = { ...catalogue.value, symbols: [fresh, ...others] };
  return fresh;
}

const packs = remembered<Prices[]>(32);

async function fromPack(file: string | undefined, listing: Listing): Promise<Prices> {
  if (!file) return loadImport(listing.symbol);
  const pack = await packs(file, async () => unpackPrices(await (await fetchFile(file)).arrayBuffer()));
  const prices = pack.find(({ symbol }) => symbol === listing.symbol);
  if (!prices) throw new Error(`The prices of ${listing.symbol} are no longer here. Reload the page.`);
  return prices;
}

const load = async (file: string | undefined, listing: Listing) =>
  withReports(withChoices(await fromPack(file, listing), choicesFor(listing)), typedReports(listing));

export const loadPrices = (listing: Listing): Promise<Prices> => load(listing.file, listing);

/** Enough rows for the pretrained model's last two forecasts. Far quicker over many symbols. */
export const loadRecentPrices = (listing: Listing): Promise<Prices> =>
  load(listing.recent ?? listing.file, listing);
