import { signal } from "@preact/signals";
import type { Listing } from "./catalogue";
import type { Prices } from "./prices";
import { shelf } from "./storage";

const index = shelf<Listing>("listings");
const histories = shelf<Prices>("prices");

export const imported = signal<Listing[]>([]);

export async function loadImported(): Promise<void> {
  imported.value = (await index.entries()).map(([, listing]) => listing);
}

export async function importedPrices(symbol: string): Promise<Prices> {
  const prices = await histories.get(symbol);
  if (!prices) throw new Error(`The prices of ${symbol} are no longer on this device. Open the file again.`);
  return prices;
}
