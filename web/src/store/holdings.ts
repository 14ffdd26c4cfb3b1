/** The holdings and exchange rates that are kept on this device. */
import { computed, signal } from "@preact/signals";
import { collection } from "./collection";
import { type Change, readTable, write } from "./database";
import { isReplacement, UNDO_TABLE, writeUndoably } from "./undo";
import { DOLLAR_COINS, pairOf } from "../risk/currencies";
import { type Holding, keyOfHolding, merged } from "../risk/holdings";

const stored = collection<Holding>(
  "holdings",
  (holding) => typeof holding.symbol === "string" && Number.isFinite(holding.quantity),
);
const storedRates = collection<number>("rates", (rate) => rate > 0);
const choices = collection<string>("portfolio", (choice) => typeof choice === "string");

/** The browser refused a change, so it lasts only until the page closes. */
export const isUnsaved = signal(false);
/** What was last replaced on this page, and the key that undoes it. */
export const lastReplacement = signal<{ label: string; undoKey: string } | undefined>(undefined);
export const totalCurrency = computed(() => choices.items.value?.get("currency"));
/** As typed. Until another rate is, a coin that stands for a dollar is worth one. */
export const rates = computed(() => {
  const typed = new Map(storedRates.items.value);
  for (const pair of DOLLAR_COINS.map((coin) => pairOf(coin, "USD"))) typed.set(pair, typed.get(pair) ?? 1);
  return typed;
});

/** By symbol with the cash last, so that the order they came in changes no draw. Undefined until read. */
export const holdings = computed(
  () =>
    stored.items.value &&
    [...stored.items.value.values()].sort(
      (a, b) => Number(!!a.isCash) - Number(!!b.isCash) || a.symbol.localeCompare(b.symbol, "en"),
    ),
);

/** The entries to write, to take some holdings out and put others in. One that is already held grows. */
function changesFor(added: Holding[], removed: Holding[]): Change[] {
  const gone = new Set(removed.map(keyOfHolding));
  const kept = (holdings.peek() ?? []).filter((holding) => !gone.has(keyOfHolding(holding)));
  const after = new Map(merged([...kept, ...added]).map((holding) => [keyOfHolding(holding), holding]));
  const keys = new Set([...removed, ...added].map(keyOfHolding));
  return [...keys].map((key) => ({ table: stored.table, key, value: after.get(key) }));
}

export function changeHoldings(added: Holding[], removed: Holding[] = []): void {
  // Undoing from here on would take this change with it.
  lastReplacement.value = undefined;
  void write(changesFor(added, removed)).then((isStored) => (isUnsaved.value ||= !isStored));
}

/** A change that loses something. `label` says what was done, here and under "Your data". */
export async function replaceHoldings(label: string, added: Holding[], removed: Holding[]): Promise<void> {
  const { isStored, undoKey } = await writeUndoably(label, changesFor(added, removed));
  isUnsaved.value ||= !isStored;
  lastReplacement.value = undoKey ? { label, undoKey } : undefined;
}

/** The copies that were kept for undoing go too. */
export async function deleteAll(): Promise<void> {
  changeHoldings([], holdings.peek());
  for (const table of [storedRates, choices]) void table.change([], [...(table.items.peek()?.keys() ?? [])]);
  const copies = [...(await readTable(UNDO_TABLE, isReplacement))].filter(([, { before }]) =>
    before.some(({ table }) => table === stored.table),
  );
  await write(copies.map(([key]) => ({ table: UNDO_TABLE, key })));
}

export const setTotalCurrency = (currency: string): Promise<void> => choices.change([["currency", currency]]);

export function setRate(from: string, to: string, rate?: number): void {
  void storedRates.change(rate ? [[pairOf(from, to), rate]] : [], [pairOf(from, to), pairOf(to, from)]);
}
