import { type ReadonlySignal, signal } from "@preact/signals";
import { type Change, type IsValid, onChange, readTable, withChanges, write } from "./database";

const SECRET = "secret-";

/** A small table that is held in memory, so that a view can watch it. Every tab sees each change. */
export interface Collection<T> {
  table: string;
  /** Undefined until they are read. */
  items: ReadonlySignal<ReadonlyMap<string, T> | undefined>;
  /** Settles once they are read. */
  ready: Promise<void>;
  /** The browser refused a change, so it lasts only until the page closes. */
  isUnsaved: ReadonlySignal<boolean>;
  change(set: [string, T][], remove?: string[]): Promise<void>;
}

export const isSecretTable = (table: string): boolean => table.startsWith(SECRET);

const loaded: Pick<Collection<unknown>, "items" | "ready">[] = [];

/** Settles once every collection that has been made so far is read. */
export const collectionsRead = (): Promise<unknown> => Promise.all(loaded.map(({ ready }) => ready));

/** Whether any collection that is in memory has an entry under this key. */
export const isKeyInUse = (key: string): boolean => loaded.some(({ items }) => items.peek()?.has(key));

/** Make a collection of stored values. It is in the backup unless it `isSecret`. */
export function collection<T>(name: string, isValid: IsValid<T>, { isSecret = false } = {}): Collection<T> {
  const table = isSecret ? SECRET + name : name;
  const items = signal<ReadonlyMap<string, T> | undefined>(undefined);
  const isUnsaved = signal(false);

  async function read() {
    items.value = await readTable(table, isValid);
  }

  onChange(table, (changes) => {
    const known = items.peek();
    if (!known || !changes) return void read();
    // A backup's values arrive here unchecked.
    const checked = ({ value, ...entry }: Change) =>
      value != null && isValid(value as T) ? { ...entry, value } : entry;
    items.value = withChanges(known, changes.map(checked));
  });

  async function change(set: [string, T][], remove: string[] = []) {
    const isStored = await write([
      ...remove.map((key) => ({ table, key })),
      ...set.map(([key, value]) => ({ table, key, value })),
    ]);
    if (!isStored) isUnsaved.value = true;
  }

  const made = { table, items, ready: read(), isUnsaved, change };
  loaded.push(made);
  return made;
}
