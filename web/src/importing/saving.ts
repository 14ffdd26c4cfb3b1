/** Store prices that were just read, and say what came of it. */
import type { Join } from "../prices/joining";
import { symbolOfFile } from "../prices/read/tickers";
import { listings } from "../store/catalogue";
import { saveImports } from "../store/imported";
import { undo } from "../store/undo";
import { plural } from "../ui/format";
import { assignToListings, type ImportContext } from "./assigning";
import type { ReadResult } from "./reader.worker";
import { doneWith, firstFew, type ImportState, type Offer } from "./status";

const ANSWERS = { split: "It was a split: join them", "as-is": "Join them as they are" };

interface SaveOptions extends Omit<ImportContext, "isVouched"> {
  /** What the files are called. */
  name: string;
  /** The symbol that the user went to get, which was given to prices that name none. */
  sought?: string;
  /** Import them again, with an answer to whether they join. */
  retry: (join: Join) => unknown;
}

/** Store the prices that were read. `symbol` is the one to show, unless none could be stored. */
export async function save(
  { histories, refusals }: ReadResult,
  options: SaveOptions,
): Promise<{ symbol?: string; next: ImportState }> {
  const isVouched =
    !options.isNameless && histories.flat().every(({ symbol, source }) => symbol !== symbolOfFile(source));
  const assignment = await assignToListings(histories, { ...options, isVouched });
  const { destinations, changed, notes: told, doubt, tooFew } = assignment;
  const refused = [...tooFew, ...refusals];
  // Long histories that differ day after day are two securities, and nobody should be invited to join them.
  const isAsked = histories.length === 1 && (tooFew.length > 0 || doubt?.kind !== "differ");
  const offersAfter = (undoKey?: string) =>
    (isAsked ? (doubt?.answers ?? []) : []).map((join): Offer => ({
      label: ANSWERS[join],
      accept: async () => (undoKey && (await undo(undoKey)), options.retry(join)),
    }));
  if (!destinations.length) {
    const failure = doubt ? { message: doubt.message, offers: offersAfter() } : refused[0];
    return { next: { stage: "failed", ...failure } };
  }

  const isListed = ({ id }: { id: string }) =>
    listings.peek().some((one) => one.id === id && one.from !== "sample");
  const isNew = !destinations.some(isListed);
  const names = changed.length === 1 ? changed[0].symbol : plural(changed.length, "symbol");
  const written = await saveImports(
    changed,
    `${isNew ? "Imported" : "Updated"} ${names} from ${options.name}`,
  );
  const offers = offersAfter(written.undoKey);
  const notes = [...(doubt && changed.length ? [doubt.message] : []), ...firstFew(told)];
  const [{ symbol }, count] = [destinations[0], new Set(destinations.map(({ id }) => id)).size];
  if (count > 1) notes.push(`Imported ${plural(count, "symbol")}. The watchlist has them all.`);
  if (!changed.length) notes.push(`You already had all these prices${count > 1 ? "" : `, as ${symbol}`}.`);
  if (refused.length && !offers.length)
    notes.push(`Left out ${plural(refused.length, "symbol")}. ${refused[0].message}`);
  if (options.isNameless && isNew && symbol === options.sought)
    notes.push(`The file names no symbol, so it is kept as ${symbol}. If it is another's, press Rename.`);
  return { symbol, next: { ...doneWith(notes, written), offers } };
}
