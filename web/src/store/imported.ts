import { signal } from "@preact/signals";
import { formatDay, isoDate } from "../ui/format";
import type { Listing } from "./catalogue";
import { choicesFor, forgetChoices, withChoices } from "./jumps";
import type { Prices } from "../prices/prices";
import { shelf } from "./storage";

const ROUNDING = 0.001;

// The listings are apart, so that opening the site reads no history.
const index = shelf<Listing>("listings");
const histories = shelf<Prices>("prices");
/** What the browser would not store. It lasts until the page closes. */
const unsaved = new Map<string, Prices>();

export const imported = signal<Listing[]>([]);

export async function loadImported(): Promise<void> {
  const stored = await index.entries().catch(() => []);
  imported.value = stored.map(([, listing]) => listing).filter((listing) => listing?.symbol);
}

export async function loadImport(symbol: string): Promise<Prices> {
  const found = unsaved.get(symbol) ?? (await histories.get(symbol));
  if (!found?.days)
    throw new Error(`The prices of ${symbol} are no longer on this device. Open the file again.`);
  return found;
}

function listingOf({ symbol, name, currency, days }: Prices): Listing {
  return { symbol, from: "file", name, currency, last: isoDate(days[days.length - 1]) };
}

/** Whether nothing is lost if `newer` takes the place of `older`. */
function supersedes(newer: Prices, older: Prices): boolean {
  const closes = new Map(Array.from(newer.days, (day, row) => [day, newer.close[row]]));
  return older.days.every((day, row) => Math.abs((closes.get(day) ?? 0) / older.close[row] - 1) < ROUNDING);
}

/** Many files share a name such as data.csv, so an earlier one is renamed unless the new one covers it. */
async function setAside(prices: Prices): Promise<Prices[]> {
  const { symbol } = prices;
  const isTaken = (name: string) => imported.value.some((listing) => listing.symbol === name);
  const earlier = isTaken(symbol) && (await loadImport(symbol).catch(() => undefined));
  if (!earlier || supersedes(prices, earlier)) return [];
  const dated = `${symbol} to ${formatDay(earlier.days.at(-1) ?? 0)}`;
  let name = dated;
  for (let copy = 2; isTaken(name); copy++) name = `${dated} (${copy})`;
  const kept = { ...withChoices(earlier, choicesFor(listingOf(earlier))), symbol: name };
  await forgetChoices(listingOf(earlier));
  return [kept];
}

/** Keep prices on this device. Returns what the user should know about that. */
export async function saveImports(entries: Prices[]): Promise<string[]> {
  const renamed = (await Promise.all(entries.map(setAside))).flat();
  const notes = renamed.map((entry) => `An earlier file of this name is kept as “${entry.symbol}”.`);
  const all = new Map([...entries, ...renamed].map((entry) => [entry.symbol, entry]));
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
  await forgetChoices({ symbol, from: "file" });
  imported.value = imported.value.filter((listing) => listing.symbol !== symbol);
}

/** `onSaved` is called while both names are listed. The old one stays if only it would outlast the page. */
export async function renameImport(symbol: string, name: string, onSaved: () => void): Promise<void> {
  const prices = withChoices(await loadImport(symbol), choicesFor({ symbol, from: "file" }));
  await saveImports([{ ...prices, symbol: name }]);
  onSaved();
  if (unsaved.has(symbol) || !unsaved.has(name)) await deleteImport(symbol);
}
