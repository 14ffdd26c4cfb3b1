/** The holdings and exchange rates that are kept on this device. */
import { computed } from "@preact/signals";
import { collection } from "../../store/collection";
import { downloadCsv } from "../../ui/download";
import { pairOf } from "./currencies";
import { type Holding, keyOfHolding, merged } from "./holdings";

const stored = collection<Holding>(
  "holdings",
  (holding) => typeof holding.symbol === "string" && Number.isFinite(holding.quantity),
);
const storedRates = collection<number>("rates", (rate) => rate > 0);

export const { isUnsaved } = stored;
export const rates = computed(() => storedRates.items.value ?? new Map<string, number>());

/** By symbol with the cash last, so that the order they came in changes no draw. Undefined until read. */
export const holdings = computed(
  () =>
    stored.items.value &&
    [...stored.items.value.values()].sort(
      (a, b) => Number(!!a.isCash) - Number(!!b.isCash) || a.symbol.localeCompare(b.symbol, "en"),
    ),
);

/** Take some holdings out and put others in. One that is already held grows. */
export function changeHoldings(added: Holding[], removed: Holding[] = []): void {
  const gone = new Set(removed.map(keyOfHolding));
  const before = holdings.peek() ?? [];
  const after = merged([...before.filter((holding) => !gone.has(keyOfHolding(holding))), ...added]);
  void stored.change(
    after.map((holding) => [keyOfHolding(holding), holding]),
    before.map(keyOfHolding),
  );
}

export function deleteAll(): void {
  changeHoldings([], holdings.peek());
  void storedRates.change([], [...rates.peek().keys()]);
}

export function setRate(from: string, to: string, rate?: number): void {
  void storedRates.change(rate ? [[pairOf(from, to), rate]] : [], [pairOf(from, to), pairOf(to, from)]);
}

/** A file that "Import holdings" reads back. */
export function exportHoldings(): void {
  const rows = (holdings.peek() ?? []).map(({ symbol, quantity, name = "", unit = "" }) => [
    symbol,
    quantity,
    name,
    unit,
  ]);
  downloadCsv("holdings.csv", [["symbol", "quantity", "name", "priced_in"], ...rows]);
}
