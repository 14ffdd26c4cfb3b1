/** Renaming and deleting the user's own prices. */
import { joinPrices, sameSecurity } from "../prices/joining";
import type { Change } from "./database";
import { tieHoldings } from "./holdings";
import { isPublished } from "./identity";
import { changesToDelete, FEEDS, otherImportNamed, loadImport, changesToStore } from "./imported";
import type { Listing } from "./listing";
import { changesToDeleteNotes, changesToMoveNotes } from "./notes";
import { writeUndoably, type WriteResult } from "./undo";

/** List the changes that remove a symbol's own rows. The notes on a published symbol stay. */
async function changesToRemove(listings: Listing[]): Promise<Change[]> {
  return [
    ...listings.flatMap(({ id, symbol }) => [...changesToDelete(symbol), { table: FEEDS, key: id }]),
    ...(await changesToDeleteNotes(listings.map(({ id }) => id).filter((id) => !isPublished(id)))),
  ];
}

export async function deleteImports(listings: Listing[]): Promise<WriteResult> {
  await tieHoldings();
  const names = listings.length > 1 ? `${listings.length} symbols` : listings[0].symbol;
  return writeUndoably(`Deleted your prices of ${names}`, await changesToRemove(listings));
}

/**
 * Give prices another name. Any that have it are joined if they are of the same security. If not, they are
 * deleted with their notes, which never pass to another.
 */
export async function renameImport(symbol: string, typed: string): Promise<WriteResult & { note: string }> {
  await tieHoldings();
  const [prices, namesake] = [await loadImport(symbol), otherImportNamed(typed, symbol)];
  const name = namesake?.symbol ?? typed;
  const finish = async (label: string, note: string, changes: Change[]) => ({
    ...(await writeUndoably(label, [...changesToDelete(symbol), ...changes])),
    note,
  });
  const renamed = changesToStore({ ...prices, symbol: name });
  if (!namesake) return finish(`Renamed ${symbol} to ${name}`, "", renamed);
  const held = await loadImport(name);
  if (sameSecurity(held, prices, true)) {
    const { prices: joined, note } = joinPrices(held, prices, "as-is");
    const notes = await changesToMoveNotes(prices.security.id, namesake.id);
    return finish(`Joined ${symbol} to ${name}`, note, [...changesToStore(joined), ...notes]);
  }
  return finish(`Put ${symbol} in the place of ${name}`, "", [
    ...(await changesToRemove([namesake])),
    ...renamed,
  ]);
}
