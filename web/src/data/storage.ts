import { createStore, del, entries, get, setMany } from "idb-keyval";

const FORMAT = 1;

/** Named things of one kind that outlast the page, in IndexedDB. */
export interface Shelf<T> {
  get(key: string): Promise<T | undefined>;
  entries(): Promise<[string, T][]>;
  set(key: string, value: T): Promise<void>;
  /** All of them are stored, or none. */
  setMany(entries: [string, T][]): Promise<void>;
  delete(key: string): Promise<void>;
}

export function shelf<T>(name: string): Shelf<T> {
  // Sites under one origin share IndexedDB, so each keeps to its own path.
  const store = createStore(`tickercast:${new URL(".", location.href).pathname}:${name}`, name);
  type Stored = { format?: number; value: T } | undefined;
  const readable = (stored: Stored) => (stored?.format === FORMAT ? stored.value : undefined);
  const put = async (pairs: [string, T][]) =>
    setMany(
      pairs.map(([key, value]) => [key, { format: FORMAT, value }]),
      store,
    );
  return {
    get: async (key) => readable(await get<Stored>(key, store)),
    entries: async () =>
      (await entries<string, Stored>(store)).flatMap(([key, stored]) => {
        const value = readable(stored);
        return value === undefined ? [] : [[key, value] as [string, T]];
      }),
    set: (key, value) => put([[key, value]]),
    setMany: put,
    delete: async (key) => del(key, store),
  };
}
