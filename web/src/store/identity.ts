/** Which listed security some prices are of. Their rows are the evidence, and their name only a hint. */
import { JoinError, joinPrices, sameSecurity } from "../prices/joining";
import type { Prices } from "../prices/prices";
import { catalogue, listings, loadRows } from "./catalogue";
import { type Change, readTable } from "./database";
import { matcherOf } from "./fingerprint";
import { HISTORIES, isHistory, LISTINGS } from "./imported";
import { type Listing, spellingOf } from "./listing";
import { isUndoEntry, UNDO_TABLE } from "./undo";

/** Undefined where they can't be had, as when a published symbol isn't saved for use offline. */
export const rowsOf = (listing: Listing): Promise<Prices | undefined> =>
  loadRows(listing).catch(() => undefined);

export const isCalled = ({ symbol, ownRows = symbol }: Listing, name: string): boolean =>
  [symbol, ownRows].some((own) => spellingOf(own) === spellingOf(name));

/** The listings that prices may be of: their namesakes, and then those that have their moves. */
export function* candidatesFor(prices: Prices, among: Listing[]): Generator<Listing> {
  const namesakes = among.filter((listing) => isCalled(listing, prices.symbol));
  yield* namesakes;
  const matches = matcherOf(prices);
  // What 2.0 stored has no fingerprint until it has been read once.
  const isAlike = ({ fingerprint, from }: Listing) => (fingerprint ? matches(fingerprint) : from === "file");
  yield* among.filter((listing) => isAlike(listing) && !namesakes.includes(listing));
}

/** Whether their shared days, their currencies or their ISINs show two securities. */
export function areTwoSecurities(one: Prices, another: Prices): boolean {
  try {
    joinPrices(one, another, "ask", true);
    return false;
  } catch (error) {
    if (!(error instanceof JoinError)) throw error;
    return error.kind === "differ" || error.kind === "facts";
  }
}

/** The sample that gives way to these prices. One that ends before they start has only its name to go by. */
export async function sampleOf(prices: Prices): Promise<Listing | undefined> {
  const samples = listings.peek().filter(({ from }) => from === "sample");
  for (const sample of candidatesFor(prices, samples)) {
    const rows = await rowsOf(sample);
    if (
      rows &&
      (isCalled(sample, prices.symbol) ? !areTwoSecurities(rows, prices) : sameSecurity(rows, prices))
    )
      return sample;
  }
}

/** The prices that were deleted and that Undo can still bring back, the latest first. */
async function deletedHistories(): Promise<Map<Listing, Prices>> {
  const deleted = new Map<Listing, Prices>();
  for (const { before, removedIds } of [...(await readTable(UNDO_TABLE, isUndoEntry)).values()].reverse()) {
    const inTable = (name: string): Change[] => before.filter(({ table, value }) => table === name && value);
    const histories = new Map(inTable(HISTORIES).map(({ key, value }) => [key, value as Prices]));
    for (const { key, value } of inTable(LISTINGS)) {
      const [listing, rows] = [value as Listing, histories.get(key)];
      if (removedIds?.includes(listing.id) && rows && isHistory(rows)) deleted.set(listing, rows);
    }
  }
  return deleted;
}

/** Make a search for the id that a security had when it was deleted. With that, Undo can't list it twice. */
export function deletedIdFinder(): (prices: Prices) => Promise<string | undefined> {
  let reading: Promise<Map<Listing, Prices>> | undefined;
  return async (prices) => {
    const deleted = await (reading ??= deletedHistories());
    return [...candidatesFor(prices, [...deleted.keys()])].find((listing) =>
      sameSecurity(deleted.get(listing) as Prices, prices, isCalled(listing, prices.symbol)),
    )?.id;
  };
}

export const isPublished = (id: string): boolean =>
  catalogue.peek().symbols.some((listing) => listing.id === id && listing.from === "site");
