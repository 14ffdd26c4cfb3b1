/** Store prices that were just read, and say what came of it. */
import type { Join } from "../../prices/joining";
import type { Prices } from "../../prices/prices";
import { loadPrices } from "../../store/catalogue";
import { deleteImports, findImport, saveImports } from "../../store/imported";
import { plural } from "../../ui/format";
import { selected, SYMBOL_VIEWS } from "../../ui/selection";
import { route } from "../../ui/route";
import { place, type Surroundings } from "./placing";
import type { Taken } from "./reader.worker";
import { doneWith, type Importing, type Offer } from "./status";

/** Of many histories that were joined or kept apart, this many are told of. */
const NOTES_SHOWN = 3;
const ANSWERS = { split: "It was a split: join them", "as-is": "Join them as they are" };

interface Saving extends Pick<Surroundings, "isNameless" | "join"> {
  /** What the files are called. */
  name: string;
  /** Import them again, with an answer to whether they join. */
  retry: (join: Join) => void;
}

async function pricesOnPage(): Promise<Prices | undefined> {
  const listing = SYMBOL_VIEWS.includes(route.peek().view) ? selected.peek() : undefined;
  return listing && loadPrices(listing).catch(() => undefined);
}

/** Store the prices that were read. `symbol` is the one to show, unless none could be stored. */
export async function save(
  { histories, refusals }: Taken,
  saving: Saving,
): Promise<{ symbol?: string; next: Importing }> {
  const around = { ...saving, find: findImport, open: await pricesOnPage() };
  const { symbols, changed, created, notes: told, doubt, tooFew } = await place(histories, around);
  const refused = [...tooFew, ...refusals];
  // Long histories that differ day after day are two securities, and nobody should be invited to join them.
  const isAsked = histories.length === 1 && (tooFew.length > 0 || doubt?.answers.includes("split"));
  const offers = (isAsked ? (doubt?.answers ?? []) : []).map((join): Offer => ({
    label: ANSWERS[join],
    accept: () => deleteImports(created).then(() => saving.retry(join)),
  }));
  if (!symbols.length)
    return {
      next: doubt ? { stage: "failed", message: doubt.message, offers } : { stage: "failed", ...refused[0] },
    };

  const subject = changed.length === 1 ? changed[0].symbol : plural(changed.length, "symbol");
  const written = await saveImports(changed, `Updated ${subject} from ${saving.name}`);
  const notes = [...(doubt && changed.length ? [doubt.message] : []), ...told.slice(0, NOTES_SHOWN)];
  if (told.length > NOTES_SHOWN) notes.push(`Likewise for ${told.length - NOTES_SHOWN} more.`);
  const count = new Set(symbols).size;
  if (count > 1) notes.push(`Imported ${plural(count, "symbol")}. The watchlist has them all.`);
  if (!changed.length) notes.push("You already had all these prices.");
  if (refused.length && !offers.length)
    notes.push(`Left out ${plural(refused.length, "symbol")}. ${refused[0].message}`);
  return { symbol: symbols[0], next: { ...doneWith(notes, written), offers: created.length ? offers : [] } };
}
