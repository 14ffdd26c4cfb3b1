import { signal } from "@preact/signals";
import { createStore, del, entries, get, getMany, setMany } from "idb-keyval";

const FORMAT = 1;

/** Whether a later version of the site has stored something. That is never overwritten. */
export const hasNewer = signal(false);
/** For each entry that cannot be read, the way to delete it. */
export const damaged = signal(new Map<string, () => Promise<void>>());

type Stored<T> = { format?: number; value: T } | null | undefined;

const isNewer = (stored: Stored<unknown>): boolean => (stored?.format ?? 0) > FORMAT;

/** Named things of one kind that outlast the page, in IndexedDB. */
export interface Shelf<T> {
  get(key: string): Promise<T | undefined>;
  entries(): Promise<[string, T][]>;
  set(key: string, value: T): Promise<void>;
  /** All of them are stored, or none. */
  setMany(entries: [string, T][]): Promise<void>;
  delete(key: string): Promise<void>;
}

export function shelf<T>(name: string, isSound: (value: T) => boolean = () => true): Shelf<T> {
  // Sites under one origin share IndexedDB, so each keeps to its own path.
  const store = createStore(`tickercast:${new URL(".", location.href).pathname}:${name}`, name);

  const forget = (keys: string[]) => {
    const rest = [...damaged.value].filter(([id]) => !keys.some((key) => id === `${name} ${key}`));
    if (rest.length < damaged.value.size) damaged.value = new Map(rest);
  };
  const remove = async (key: string) => del(key, store).then(() => forget([key]));

  function readable(key: string, stored: Stored<T>): T | undefined {
    if (stored?.format === FORMAT && stored.value != null && isSound(stored.value)) return stored.value;
    if (isNewer(stored)) hasNewer.value = true;
    else if (stored !== undefined)
      damaged.value = new Map(damaged.value).set(`${name} ${key}`, () => remove(key));
    return undefined;
  }

  async function put(pairs: [string, T][]): Promise<void> {
    const keys = pairs.map(([key]) => key);
    if ((await getMany<Stored<T>>(keys, store)).some(isNewer)) throw new Error("A newer version saved this.");
    const wrapped = pairs.map(([key, value]): [string, Stored<T>] => [key, { format: FORMAT, value }]);
    await setMany(wrapped, store);
    forget(keys);
  }

  return {
    get: async (key) => readable(key, await get<Stored<T>>(key, store)),
    entries: async () =>
      (await entries<string, Stored<T>>(store)).flatMap(([key, stored]) => {
        const value = readable(key, stored);
        return value === undefined ? [] : [[key, value] as [string, T]];
      }),
    set: (key, value) => put([[key, value]]),
    setMany: put,
    delete: remove,
  };
}
