/** Renaming and deleting the user's own prices. */
import { joinPrices, sameSecurity } from "../prices/joining";
import type { Change } from "./database";
import { tieHoldings } from "./holdings";
import { isPublished } from "./identity";
import { deleting, FEEDS, holderOf, loadImport, storing } from "./imported";
import type { Listing } from "./listing";
import { deletingNotes, movingNotes } from "./notes";
import { writeUndoably, type Written } from "./undo";

/** The notes on a published symbol stay when the rows that were added to it go. */
async function removing(doomed: Listing[]): Promise<Change[]> {
  return [
    ...doomed.flatMap(({ id, symbol }) => [...deleting(symbol), { table: FEEDS, key: id }]),
    ...(await deletingNotes(doomed.map(({ id }) => id).filter((id) => !isPublished(id)))),
  ];
}

export async function deleteImports(doomed: Listing[]): Promise<Written> {
  await tieHoldings();
  const subject = doomed.length > 1 ? `${doomed.length} symbols` : doomed[0].symbol;
  return writeUndoably(`Deleted your prices of ${subject}`, await removing(doomed));
}

/**
 * Give prices another name. Any that have it are joined if they are of the same security. If not, they are
 * deleted with their notes, which never pass to another.
 */
export async function renameImport(symbol: string, typed: string): Promise<Written & { note: string }> {
  await tieHoldings();
  const [prices, holder] = [await loadImport(symbol), holderOf(typed, symbol)];
  const name = holder?.symbol ?? typed;
  const finish = async (label: string, note: string, changes: Change[]) => ({
    ...(await writeUndoably(label, [...deleting(symbol), ...changes])),
    note,
  });
  const renamed = storing({ ...prices, symbol: name });
  if (!holder) return finish(`Renamed ${symbol} to ${name}`, "", renamed);
  const held = await loadImport(name);
  if (sameSecurity(held, prices, true)) {
    const { prices: joined, note } = joinPrices(held, prices, "as-is");
    const notes = await movingNotes(prices.security.id, holder.id);
    return finish(`Joined ${symbol} to ${name}`, note, [...storing(joined), ...notes]);
  }
  return finish(`Put ${symbol} in the place of ${name}`, "", [...(await removing([holder])), ...renamed]);
}
