/** The user's own prices. */
import { computed } from "@preact/signals";
import { isoDate } from "../prices/calendars";
import type { Prices } from "../prices/prices";
import { collection } from "./collection";
import { type Change, readEntry, tableNames, write } from "./database";
import { keyOf, type Listing } from "./listing";
import { writeUndoably, type Written } from "./undo";

const HISTORIES = "prices";
/** The table that says which of them come from a price service. */
export const FEEDS = "feeds";
/** The listings have a table of their own, so that opening the site reads no history. */
const index = collection<Listing>(
  "listings",
  ({ symbol, last }) => typeof symbol === "string" && typeof last === "string",
);

export const importsReady = index.ready;
export const imported = computed(() => [...(index.items.value?.values() ?? [])]);

export const findImport = (symbol: string): Promise<Prices | undefined> =>
  readEntry<Prices>(HISTORIES, symbol, ({ days }) => days?.length > 0);

export async function loadImport(symbol: string): Promise<Prices> {
  const found = await findImport(symbol);
  if (!found) throw new Error(`The prices of ${symbol} are no longer on this device. Open the file again.`);
  return found;
}

export function storing(prices: Prices): Change[] {
  const { symbol, days } = prices;
  const { name, currency } = prices.security;
  const listing: Listing = { symbol, from: "file", name, currency, last: isoDate(days[days.length - 1]) };
  return [
    { table: HISTORIES, key: symbol, value: prices },
    { table: index.table, key: symbol, value: listing },
  ];
}

const deleting = (symbol: string): Change[] =>
  [index.table, HISTORIES].map((table) => ({ table, key: symbol }));

/** What the user has noted about a file: choices, a star, a plan, and whatever else goes by `keyOf`. */
async function notesOn(symbol: string): Promise<Change[]> {
  const key = keyOf({ symbol, from: "file" });
  const entries = (await tableNames()).map(async (table) => ({
    table,
    key,
    value: await readEntry(table, key),
  }));
  return (await Promise.all(entries)).filter(({ value }) => value !== undefined);
}

const withoutValue = ({ table, key }: Change): Change => ({ table, key });

/**
 * Store prices, in a way that can be undone. `label` says what is done to any prices that these replace.
 * `alongside` is stored, and undone, with them.
 */
export function saveImports(entries: Prices[], label: string, alongside: Change[] = []): Promise<Written> {
  // Asks the browser not to clear this site's data when space is short. Plain HTTP has no such call.
  navigator.storage?.persist().catch(() => undefined);
  return writeUndoably(label, [...entries.flatMap(storing), ...alongside]);
}

export async function deleteImports(symbols: string[]): Promise<void> {
  const notes = (await Promise.all(symbols.map(notesOn))).flat();
  await write([...symbols.flatMap(deleting), ...notes.map(withoutValue)]);
}

/** Prices that already have the new name are replaced. Their star and plan stay, unless these have their own. */
export async function renameImport(symbol: string, name: string): Promise<Written> {
  const [prices, notes, other] = await Promise.all([loadImport(symbol), notesOn(symbol), findImport(name)]);
  const key = keyOf({ symbol: name, from: "file" });
  return writeUndoably(other ? `Put ${symbol} in the place of ${name}` : `Renamed ${symbol} to ${name}`, [
    ...storing({ ...prices, symbol: name }),
    { table: FEEDS, key }, // Where the replaced prices came from says nothing of these.
    ...notes.map((note) => ({ ...note, key })),
    ...deleting(symbol),
    ...notes.map(withoutValue),
  ]);
}
