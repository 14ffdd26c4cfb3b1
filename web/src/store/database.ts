/**
 * What outlasts the page: named tables of keyed values, in IndexedDB. Every change passes through `write`,
 * so other tabs hear of it, and what the browser refuses to store lasts until the page closes.
 */
import { batch, signal } from "@preact/signals";
import { createStore, delMany, entries, get, getMany, keys, setMany, type UseStore } from "idb-keyval";
import { FORMAT, upgraded } from "./migrations";

/** Sites under one origin share IndexedDB, so each keeps to its own path. */
const PREFIX = `tickercast:${new URL(".", location.href).pathname}:`;

/** A new value for one key of a table. Without a value, the key is deleted. */
export interface Change {
  table: string;
  key: string;
  value?: unknown;
}

export type IsValid<T> = (value: T) => boolean;
type Stored = { format?: number; value: unknown } | null | undefined;

/** Whether a later version of the site has stored something. That is never overwritten. */
export const hasNewer = signal(false);
/** The entries that cannot be read, as the changes that would delete them. */
export const damaged = signal<Change[]>([]);

const stores = new Map<string, UseStore>();
/** Changes that are on their way to the disk, or that it refused. Reads see them first. */
const unsaved = new Map<string, Map<string, Change>>();
const listeners: [table: string, listener: (changes?: Change[]) => void][] = [];
const otherTabs = new BroadcastChannel(PREFIX);
otherTabs.onmessage = ({ data: changed }: MessageEvent<string[]>) => {
  for (const [table, listener] of listeners) if (changed.includes(table)) listener();
};

function storeOf(table: string): UseStore {
  const store = stores.get(table) ?? createStore(PREFIX + table, table);
  stores.set(table, store);
  return store;
}

function unsavedIn(table: string): Map<string, Change> {
  const changes = unsaved.get(table) ?? new Map<string, Change>();
  unsaved.set(table, changes);
  return changes;
}

/** A browser that blocks site data throws where others reject, and has nothing stored. */
async function orElse<T>(nothing: T, reading: () => Promise<T>): Promise<T> {
  try {
    return await reading();
  } catch {
    return nothing;
  }
}

const isNewer = (stored: Stored): boolean => (stored?.format ?? 0) > FORMAT;
const isSameEntry = (a: Change, b: Change): boolean => a.table === b.table && a.key === b.key;

function unwrap<T>(entry: Change, stored: Stored, isValid: IsValid<T>): T | undefined {
  if (stored?.format && stored.value != null && !isNewer(stored)) {
    const value = upgraded({ ...entry, value: stored.value }, stored.format).value as T;
    if (isValid(value)) return value;
  }
  if (isNewer(stored)) hasNewer.value = true;
  else if (stored !== undefined && !damaged.peek().some((known) => isSameEntry(known, entry)))
    damaged.value = [...damaged.peek(), entry];
  return undefined;
}

export async function readEntry<T>(table: string, key: string, isValid: IsValid<T> = () => true) {
  const change = unsavedIn(table).get(key);
  if (change) return change.value as T | undefined;
  return unwrap({ table, key }, await orElse(undefined, () => get<Stored>(key, storeOf(table))), isValid);
}

export async function readTable<T>(table: string, isValid: IsValid<T> = () => true): Promise<Map<string, T>> {
  const stored = await orElse([], () => entries<string, Stored>(storeOf(table)));
  const found = stored.map(([key, entry]) => ({ table, key, value: unwrap({ table, key }, entry, isValid) }));
  return withChanges(new Map<string, T>(), [...found, ...unsavedIn(table).values()]);
}

/** The stored keys in order, without the cost of reading their values. */
export const readKeys = (table: string): Promise<string[]> => orElse([], () => keys<string>(storeOf(table)));

/** Every table of this site, whether or not the code that uses it has been loaded. */
export async function tableNames(): Promise<string[]> {
  const canStore = await orElse(false, () => keys(storeOf("listings")).then(() => true));
  const databases = canStore ? await indexedDB.databases() : [];
  const stored = databases.flatMap(({ name }) => (name?.startsWith(PREFIX) ? name.slice(PREFIX.length) : []));
  return [...new Set([...stored, ...unsaved.keys()])].sort();
}

export function withChanges<T>(values: ReadonlyMap<string, T>, changes: Change[]): Map<string, T> {
  const changed = new Map(values);
  for (const { key, value } of changes) {
    if (value === undefined) changed.delete(key);
    else changed.set(key, value as T);
  }
  return changed;
}

/**
 * Listen to a table. `listener` is given this tab's changes as they are made. After another tab's, it must
 * read the table.
 */
export function onChange(table: string, listener: (changes?: Change[]) => void): void {
  listeners.push([table, listener]);
}

/** Write the changes, with new values before deletions so that being cut short loses nothing. */
async function persist(changes: Change[], tables: string[]): Promise<true> {
  const changesTo = (table: string) => changes.filter((change) => change.table === table);
  const keyOf = ({ key }: Change) => key;
  const valuesFor = (table: string) => changesTo(table).filter(({ value }) => value !== undefined);
  const filled = tables.filter((table) => valuesFor(table).length);
  const known = await Promise.all(
    filled.map((table) => getMany<Stored>(valuesFor(table).map(keyOf), storeOf(table))),
  );
  if (known.flat().some(isNewer)) throw new Error("A newer version saved this.");
  for (const table of filled) {
    const wrapped = valuesFor(table).map(({ key, value }): [string, Stored] => [
      key,
      { format: FORMAT, value },
    ]);
    await setMany(wrapped, storeOf(table));
  }
  for (const table of tables) {
    const gone = changesTo(table).filter(({ value }) => value === undefined);
    if (gone.length) await delMany(gone.map(keyOf), storeOf(table));
  }
  return true;
}

let lastWrite = Promise.resolve(true);

/** Make changes, which this tab sees at once. The last change to a key counts. False if they were not stored. */
export async function write(changes: Change[]): Promise<boolean> {
  for (const change of changes) unsavedIn(change.table).set(change.key, change);
  const isLatest = (change: Change) => unsavedIn(change.table).get(change.key) === change;
  const latest = changes.filter(isLatest);
  const tables = [...new Set(latest.map(({ table }) => table))];
  // No view sees half of a change.
  batch(() => {
    for (const [table, listener] of listeners)
      if (tables.includes(table)) listener(latest.filter((change) => change.table === table));
  });

  lastWrite = lastWrite.then(() => orElse(false, () => persist(latest, tables)));
  if (!(await lastWrite)) return false;
  for (const { table, key } of latest.filter(isLatest)) unsavedIn(table).delete(key);
  damaged.value = damaged.peek().filter((entry) => !latest.some((change) => isSameEntry(change, entry)));
  otherTabs.postMessage(tables);
  return true;
}

/** Delete all that this browser keeps for the site, readable or not, with no way back. */
export async function deleteEverything(): Promise<boolean> {
  const changes: Change[] = [];
  for (const table of await tableNames())
    for (const key of [...(await readKeys(table)), ...unsavedIn(table).keys()]) changes.push({ table, key });
  hasNewer.value = false;
  return write(changes);
}
