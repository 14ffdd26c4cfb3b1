import { signal } from "@preact/signals";
import { shelf } from "./storage";

/** A small shelf that a view can watch. Other tabs see each change, and it works on if storage is refused. */
export function kept<T>(name: string, isSound: (value: T) => boolean) {
  const stored = shelf<T>(name, isSound);
  const tabs = new BroadcastChannel(`tickercast:${name}`);
  /** Undefined until they are read. */
  const items = signal<ReadonlyMap<string, T> | undefined>(undefined);
  const isUnsaved = signal(false);

  async function read() {
    if (isUnsaved.value) return;
    items.value = new Map(await stored.entries().catch(() => []));
  }
  tabs.onmessage = read;
  void read();

  /** New things are stored before old ones go, so being cut short loses nothing. */
  async function change(set: [string, T][], remove: string[] = []) {
    const gone = remove.filter((key) => !set.some(([kept]) => kept === key));
    items.value = new Map([...(items.value ?? []), ...set].filter(([key]) => !gone.includes(key)));
    try {
      await stored.setMany(set);
      await Promise.all(gone.map(stored.delete));
      tabs.postMessage(null);
    } catch {
      isUnsaved.value = true;
    }
  }
  return { items, isUnsaved, change };
}
