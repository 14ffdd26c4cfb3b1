/** The user's own prices. They are stored by symbol, and whatever is noted about them by their security's id. */
import { computed } from "@preact/signals";
import { isoDate } from "../prices/calendars";
import type { Prices } from "../prices/prices";
import { collection } from "./collection";
import { type Change, readEntry } from "./database";
import { fingerprintOf } from "./fingerprint";
import type { Listing } from "./listing";
import { writeUndoably, type WriteResult } from "./undo";

export const HISTORIES = "prices";
export const LISTINGS = "listings";
/** The table that says which of them come from a price service. */
export const FEEDS = "feeds";
/** The listings have a table of their own, so that opening the site reads no history. */
const index = collection<Listing>(LISTINGS, ({ id, symbol, last }) =>
  [id, symbol, last].every((text) => typeof text === "string"),
);

export const imported = computed(() => [...(index.items.value?.values() ?? [])]);

/** The other prices that already have a name, in any letter case. */
export const otherImportNamed = (name: string, symbol: string): Listing | undefined =>
  imported.value.find(
    (other) => other.symbol !== symbol && other.symbol.toUpperCase() === name.toUpperCase(),
  );

export const isHistory = ({ days, close, security }: Prices): boolean =>
  days?.length > 0 && close?.length === days.length && typeof security?.id === "string";

export const findImport = (symbol: string): Promise<Prices | undefined> =>
  readEntry<Prices>(HISTORIES, symbol, isHistory);

export async function loadImport(symbol: string): Promise<Prices> {
  const found = await findImport(symbol);
  if (!found) throw new Error(`The prices of ${symbol} are no longer on this device. Open the file again.`);
  return found;
}

export const withId = (prices: Prices, id: string): Prices => ({
  ...prices,
  security: { ...prices.security, id },
});

export function listingChange(prices: Prices): Change {
  const { symbol, days } = prices;
  const { id, isin, name, currency } = prices.security;
  const [last, fingerprint] = [isoDate(days[days.length - 1]), fingerprintOf(prices)];
  const value: Listing = { id, symbol, from: "file", name, currency, isin, last, fingerprint };
  return { table: LISTINGS, key: symbol, value };
}

export const changesToStore = (prices: Prices): Change[] => [
  { table: HISTORIES, key: prices.symbol, value: prices },
  listingChange(prices),
];

export const changesToDelete = (symbol: string): Change[] =>
  [LISTINGS, HISTORIES].map((table) => ({ table, key: symbol }));

/**
 * Store prices, in a way that can be undone. `label` says what is done. `alongside` is stored, and undone, with
 * them.
 */
export function saveImports(
  entries: Prices[],
  label: string,
  alongside: Change[] = [],
): Promise<WriteResult> {
  // Asks the browser not to clear this site's data when space is short. Plain HTTP has no such call.
  navigator.storage?.persist().catch(() => undefined);
  return writeUndoably(label, [...entries.flatMap(changesToStore), ...alongside]);
}
