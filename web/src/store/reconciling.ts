/** Keeps one listing for each security, with the user's notes on it, as the catalogue and their own prices change. */
import { effect, untracked } from "@preact/signals";
import { sameSecurity } from "../prices/joining";
import { catalogue, listings } from "./catalogue";
import { collection, isKeyInUse } from "./collection";
import { type Change, onChange, write } from "./database";
import { matcherOf } from "./fingerprint";
import { areTwoSecurities, isCalled, isPublished, rowsOf } from "./identity";
import { findImport, imported, listingChange, changesToStore, withId } from "./imported";
import { idByName, type Listing } from "./listing";
import { changesToMoveNotes, changesToRekeyUndos, securityIdIn, TYPED_TABLES } from "./notes";
import { lastChange } from "./undo";

/** Enough of each published symbol that has notes to know it again, if its host gives it a new id. */
const known = collection<Pick<Listing, "symbol" | "fingerprint">>(
  "published",
  ({ symbol, fingerprint }) => typeof symbol === "string" && fingerprint instanceof Float32Array,
);

function remember(changes: Change[] = []): void {
  const ids = new Set(changes.map(({ key, value }) => value && (securityIdIn(value) ?? key)));
  const noted = catalogue
    .peek()
    .symbols.filter(({ id, from, fingerprint }) => ids.has(id) && from === "site" && fingerprint);
  if (noted.length)
    void known.change(noted.map(({ id, symbol, fingerprint }) => [id, { symbol, fingerprint }]));
}

for (const table of [...TYPED_TABLES, "plans", "holdings"]) onChange(table, remember);

/** The ids that have been replaced since the changes that can be undone were last told. */
const newIds = new Map<string, string>();

async function move(from: string, to: string, alongside: Change[] = []): Promise<void> {
  newIds.set(from, to);
  await write([...alongside, ...(await changesToMoveNotes(from, to))]);
}

/** The comparisons that found two securities. Each may cost a download, so it is made once a page. */
const toldApart = new Set<string>();

async function isSame(pair: unknown[], compare: () => Promise<unknown>): Promise<boolean> {
  const key = pair.join();
  if (!toldApart.has(key) && (await compare())) return true;
  toldApart.add(key);
  return false;
}

/** The ids that no listing has now, and whose notes are about this published symbol. */
async function earlierIds(listing: Listing, isOrphan: (id: string) => boolean): Promise<string[]> {
  const ids = [idByName(listing)].filter((id) => isOrphan(id) && !known.items.peek()?.has(id));
  for (const [id, { symbol, fingerprint }] of known.items.peek() ?? []) {
    if (!fingerprint || !isOrphan(id) || !isCalled(listing, symbol)) continue;
    const compare = () => rowsOf(listing).then((rows) => rows && matcherOf(rows)(fingerprint));
    if (await isSame([id, listing.file], compare)) ids.push(id);
  }
  return ids;
}

/** Hand each published symbol the notes that were made under its name, its earlier id or its sample. */
export async function carryNotes(): Promise<void> {
  await known.ready;
  const inUse = new Set(listings.peek().map(({ id }) => id));
  const isOrphan = (id: string) => !inUse.has(id) && isKeyInUse(id);
  const published = listings.peek().filter(({ from }) => from === "site");
  for (const sample of catalogue.peek().symbols.filter(({ id, from }) => from === "sample" && isOrphan(id))) {
    const successor = published.find((listing) => isCalled(listing, sample.symbol));
    if (!successor) continue;
    const compare = () =>
      Promise.all([sample, successor].map(rowsOf)).then(
        ([old, rows]) => old && rows && !areTwoSecurities(old, rows),
      );
    if (await isSame([sample.id, successor.file], compare)) await move(sample.id, successor.id);
  }
  for (const listing of published)
    for (const id of await earlierIds(listing, isOrphan)) await move(id, listing.id);
}

/** The published symbol or the sample that the user's own prices have turned out to be. */
async function counterpartOf(own: Listing): Promise<Listing | undefined> {
  const name = own.symbol.replace(/ \(\d+\)$/, "");
  const [namesake] = listings
    .peek()
    .filter((other) => other.from !== "file" && !other.ownRows && isCalled(other, name));
  if (!namesake) return;
  async function compare() {
    const [ours, theirs] = await Promise.all([own, namesake].map(rowsOf));
    if (!ours || !theirs) return false;
    return namesake.from === "sample" ? !areTwoSecurities(theirs, ours) : sameSecurity(theirs, ours, true);
  }
  if (await isSame([own.id, own.symbol, own.last, namesake.file], compare)) return namesake;
}

async function settleOwn(own: Listing): Promise<void> {
  const counterpart = isPublished(own.id) ? undefined : await counterpartOf(own);
  const prices = (counterpart || !own.fingerprint) && (await findImport(own.symbol));
  if (!prices || !imported.peek().includes(own)) return;
  if (counterpart) await move(own.id, counterpart.id, changesToStore(withId(prices, counterpart.id)));
  else await write([listingChange(prices)]);
}

let running = Promise.resolve();
let isWaiting = false;

/** Settles once everything that is stored now has been looked at. */
export function reconcile(): Promise<void> {
  if (isWaiting) return running;
  isWaiting = true;
  return (running = running.then(async () => {
    isWaiting = false;
    for (const own of imported.peek()) await settleOwn(own);
    await carryNotes();
    if (newIds.size) await write(await changesToRekeyUndos(newIds));
    newIds.clear();
  }));
}

/** Reconcile now, and after every change to what is listed, and every undo. */
export function keepReconciled(): void {
  effect(() => {
    void [listings.value, lastChange.value];
    void untracked(reconcile);
  });
}
