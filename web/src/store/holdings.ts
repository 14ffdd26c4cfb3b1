/** The holdings and exchange rates that are kept on this device. Every change to them can be undone. */
import { computed, signal } from "@preact/signals";
import { DOLLAR_COINS, inverseOf, pairOf, type Rates, withoutInverses } from "../risk/currencies";
import { type Holding, keyOfHolding, merged, summed } from "../risk/holdings";
import type { TotalSettings } from "../risk/holdingsTable";
import { catalogue, listings } from "./catalogue";
import { collection, collectionsRead } from "./collection";
import type { Change } from "./database";
import { matcher, tiedTo } from "./matching";
import { writeUndoably } from "./undo";

const stored = collection<Holding>(
  "holdings",
  (holding) => typeof holding.symbol === "string" && Number.isFinite(holding.quantity),
);
const storedRates = collection<number>("rates", (rate) => rate > 0);
const choices = collection<string>("portfolio", (choice) => typeof choice === "string");

/** The browser refused a change, so it lasts only until the page closes. */
export const isUnsaved = signal(false);
export const totalCurrency = computed(() => choices.items.value?.get("currency"));
export const typedRates = computed(() => withoutInverses(storedRates.items.value ?? new Map()));
/** As typed. Until another rate is, a coin that stands for a dollar is worth one. */
export const rates = computed((): Rates => {
  const typed = typedRates.value;
  const untyped = DOLLAR_COINS.map((coin) => pairOf(coin, "USD")).filter(
    (pair) => !typed.has(inverseOf(pair)),
  );
  return new Map([...typed, ...untyped.map((pair) => [pair, typed.get(pair) ?? 1] as const)]);
});

const match = computed(() => matcher({ listings: listings.value, isLive: !!catalogue.value.live }));

function tied(holding: Holding): Holding {
  const listing = holding.isCash ? undefined : match.value(holding).listing;
  return listing ? tiedTo(holding, listing) : holding;
}

/** By symbol with the cash last, so that the order they came in changes no draw. */
const inOrder = (some: Iterable<Holding>): Holding[] =>
  [...some].sort((a, b) => Number(!!a.isCash) - Number(!!b.isCash) || a.symbol.localeCompare(b.symbol, "en"));

/** Each under its security's present symbol. Undefined until read. */
export const holdings = computed(
  () => stored.items.value && inOrder(summed(inOrder(stored.items.value.values()).map(tied))),
);

/** Store which security each holding has found. A holding that is not yet tied would lose it in a rename. */
export async function tieHoldings(): Promise<void> {
  await stored.ready;
  const found = [...(stored.items.peek() ?? [])].flatMap(([key, holding]): [string, Holding][] => {
    const now = holding.securityId ? undefined : tied(holding);
    return now?.securityId ? [[key, now]] : [];
  });
  if (found.length) await stored.change(found);
}

async function change(label: string, changes: () => Change[]): Promise<void> {
  const { isStored } = await writeUndoably(label, () => collectionsRead().then(changes));
  if (!isStored) isUnsaved.value = true;
}

function holdingChanges(added: Holding[], removed: Holding[]): Change[] {
  const gone = new Set(removed.map(keyOfHolding));
  const kept = (holdings.peek() ?? []).filter((holding) => !gone.has(keyOfHolding(holding)));
  const after = new Map(merged([...kept, ...added]).map((one) => [keyOfHolding(one), one]));
  const before = stored.items.peek() ?? new Map<string, Holding>();
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((key) => JSON.stringify(before.get(key)) !== JSON.stringify(after.get(key)))
    .map((key) => ({ table: stored.table, key, value: after.get(key) }));
}

/** Add the deletion of each written pair's inverse, since the two are one fact. */
export function replacingInverses(changes: Change[]): Change[] {
  const ofRates = changes.filter(({ table, value }) => table === storedRates.table && value !== undefined);
  const written = withoutInverses(new Map(ofRates.map(({ key, value }) => [key, value as number])));
  const inverses = [...written.keys()].map(inverseOf).filter((key) => !written.has(key));
  return [
    ...changes.filter(({ table, key }) => table !== storedRates.table || !inverses.includes(key)),
    ...inverses.map((key) => ({ table: storedRates.table, key })),
  ];
}

/** The changes that add a backup's holdings, each in the place of any that is held of its security. */
export async function restoringHoldings(backedUp: Holding[]): Promise<Change[]> {
  await tieHoldings();
  const isOne = (a: Holding, b: Holding) =>
    a.securityId && b.securityId ? a.securityId === b.securityId : keyOfHolding(a) === keyOfHolding(b);
  const replaced = (holdings.peek() ?? []).filter((held) => backedUp.some((one) => isOne(held, one)));
  return backedUp.length ? holdingChanges(backedUp, replaced) : [];
}

const settingChanges = ({ currency, rates: typed }: TotalSettings): Change[] =>
  replacingInverses([
    ...(currency ? [{ table: choices.table, key: "currency", value: currency }] : []),
    ...[...typed].map(([key, value]) => ({ table: storedRates.table, key, value })),
  ]);

/**
 * Take some holdings out and put others in. One that is already held grows. `label` says what is done.
 * Throws at once if there would be too many.
 */
export function changeHoldings(
  label: string,
  added: Holding[],
  removed: Holding[] = [],
  settings: TotalSettings = { rates: new Map() },
): Promise<void> {
  holdingChanges(added.map(tied), removed);
  return change(label, () => [...holdingChanges(added.map(tied), removed), ...settingChanges(settings)]);
}

export const deleteHoldings = (): Promise<void> =>
  change("Deleted your holdings and exchange rates", () =>
    [stored, storedRates, choices].flatMap(({ table, items }) =>
      [...(items.peek()?.keys() ?? [])].map((key) => ({ table, key })),
    ),
  );

export const setTotalCurrency = (currency: string): Promise<void> =>
  change(`Put the total in ${currency}`, () => settingChanges({ currency, rates: new Map() }));

/** Without a `rate`, the typed one is deleted. */
export const setRate = (from: string, to: string, rate?: number): Promise<void> =>
  change(rate ? `Set 1 ${from} to ${rate} ${to}` : `Deleted the rate of ${from} to ${to}`, () => [
    { table: storedRates.table, key: pairOf(from, to), value: rate },
    { table: storedRates.table, key: pairOf(to, from) },
  ]);
