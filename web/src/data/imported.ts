import { signal } from "@preact/signals";
import { formatDay, isoDate } from "../ui/format";
import type { Listing } from "./catalogue";
import type { Prices } from "./prices";
import { shelf } from "./storage";

const ROUNDING = 0.001;

export type Splits = "auto" | "undo" | "keep";

/** A file's prices. Where a jump could be a split or a real move, each reading is kept. */
export interface Imported {
  readings: { auto: Prices } & Partial<Record<Splits, Prices>>;
  splits: Splits;
}

// The listings are apart, so that opening the site reads no history.
const index = shelf<Listing>("listings");
const histories = shelf<Imported>("prices");
/** What the browser would not store. It lasts until the page closes. */
const unsaved = new Map<string, Imported>();

export const imported = signal<Listing[]>([]);

export async function loadImported(): Promise<void> {
  const stored = await index.entries().catch(() => []);
  imported.value = stored.map(([, listing]) => listing).filter((listing) => listing?.symbol);
}

export async function loadImport(symbol: string): Promise<Imported> {
  const found = unsaved.get(symbol) ?? (await histories.get(symbol));
  if (!found?.readings)
    throw new Error(`The prices of ${symbol} are no longer on this device. Open the file again.`);
  return found;
}

export const pricesOf = ({ readings, splits }: Imported): Prices => readings[splits] ?? readings.auto;

function listingOf(entry: Imported): Listing {
  const { symbol, name, currency, days } = pricesOf(entry);
  return { symbol, from: "file", name, currency, last: isoDate(days[days.length - 1]) };
}

/** Whether nothing is lost if `newer` takes the place of `older`. */
function supersedes(newer: Prices, older: Prices): boolean {
  const closes = new Map(Array.from(newer.days, (day, row) => [day, newer.close[row]]));
  return older.days.every((day, row) => Math.abs((closes.get(day) ?? 0) / older.close[row] - 1) < ROUNDING);
}

/** Many files share a name such as data.csv, so an earlier one is renamed unless the new one covers it. */
async function setAside(entry: Imported): Promise<Imported[]> {
  const { symbol } = pricesOf(entry);
  const isTaken = (name: string) => imported.value.some((listing) => listing.symbol === name);
  const earlier = isTaken(symbol) && (await loadImport(symbol).catch(() => undefined));
  if (!earlier || supersedes(pricesOf(entry), pricesOf(earlier))) return [];
  const dated = `${symbol} to ${formatDay(pricesOf(earlier).days.at(-1) ?? 0)}`;
  let name = dated;
  for (let copy = 2; isTaken(name); copy++) name = `${dated} (${copy})`;
  const renamed = Object.entries(earlier.readings).map(([key, prices]) => [key, { ...prices, symbol: name }]);
  return [{ ...earlier, readings: Object.fromEntries(renamed) }];
}

/** Keep prices on this device. Returns what the user should know about that. */
export async function saveImports(entries: Imported[]): Promise<string[]> {
  const renamed = (await Promise.all(entries.map(setAside))).flat();
  const notes = renamed.map(
    (entry) => `An earlier file of this name is kept as “${pricesOf(entry).symbol}”.`,
  );
  const all = new Map([...entries, ...renamed].map((entry) => [pricesOf(entry).symbol, entry]));
  const listings = [...all.values()].map(listingOf);
  try {
    await histories.setMany([...all]);
    await index.setMany(listings.map((listing) => [listing.symbol, listing]));
    for (const symbol of all.keys()) unsaved.delete(symbol);
  } catch {
    for (const [symbol, entry] of all) unsaved.set(symbol, entry);
    notes.push("This browser won't store these prices, so they will be gone when the page closes.");
  }
  imported.value = [...listings, ...imported.value.filter(({ symbol }) => !all.has(symbol))];
  return notes;
}

export async function deleteImport(symbol: string): Promise<void> {
  if (!unsaved.delete(symbol)) {
    await histories.delete(symbol);
    await index.delete(symbol);
  }
  imported.value = imported.value.filter((listing) => listing.symbol !== symbol);
}
