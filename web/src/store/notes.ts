/** What the user has noted about a security: a star, plans, typed dates, and whatever else goes by `keyOf`. */
import { merged } from "../prices/earnings";
import type { EarningsDate } from "../prices/security";
import { type Change, readEntry, readTable, tableNames } from "./database";
import { arePlans, mergedPlans, type SavedPlan } from "./plans";
import { isUndoEntry, UNDO_TABLE } from "./undo";

/** The tables of notes that are made with a tap or a few keys. */
export const TYPED_TABLES = ["stars", "earnings", "jumps", "yields", "units"];

/** The tables of prices go by symbol, and are too large to search. */
const NOT_NOTES = ["prices", "listings", UNDO_TABLE];

const noteTables = async () => (await tableNames()).filter((table) => !NOT_NOTES.includes(table));

/** The changes that delete every note on these securities. */
export async function changesToDeleteNotes(ids: string[]): Promise<Change[]> {
  return (await noteTables()).flatMap((table) => ids.map((key) => ({ table, key })));
}

/** Holdings and regressions have keys of their own, and name their security in their value. */
export const securityIdIn = (value: unknown): string | undefined =>
  (value as { securityId?: string } | undefined)?.securityId;

/** An entry, with the ids in it replaced. */
export function withNewIds(entry: Change, newIds: ReadonlyMap<string, string>): Change {
  const [key, securityId] = [newIds.get(entry.key), newIds.get(securityIdIn(entry.value) ?? "")];
  if (!key && !securityId) return entry;
  const value = securityId ? { ...(entry.value as object), securityId } : entry.value;
  return { ...entry, key: key ?? entry.key, value };
}

/** The changes that let earlier changes be undone under the ids that their securities have now. */
export async function changesToRekeyUndos(newIds: ReadonlyMap<string, string>): Promise<Change[]> {
  return [...(await readTable(UNDO_TABLE, isUndoEntry))].flatMap(([key, entry]) => {
    const before = entry.before.map((change) => withNewIds(change, newIds));
    const isSame = before.every((change, at) => change === entry.before[at]);
    return isSame ? [] : { table: UNDO_TABLE, key, value: { ...entry, before } };
  });
}

/** Keep the plans that a security has, if this change gives it more. */
export async function besidePlansHere(change: Change): Promise<Change> {
  if (change.table !== "plans" || !arePlans(change.value)) return change;
  const here = await readEntry<SavedPlan[]>(change.table, change.key, arePlans);
  return { ...change, value: mergedPlans(here ?? [], change.value) };
}

/** The changes that hand the notes on one id to another. They overrule its own, but dates and plans add up. */
export async function changesToMoveNotes(from: string, to: string): Promise<Change[]> {
  const changes: Change[] = [];
  for (const table of await noteTables())
    for (const [key, value] of await readTable(table)) {
      const entry = { table, key, value };
      const moved = withNewIds(entry, new Map([[from, to]]));
      if (moved === entry) continue;
      if (table === "earnings")
        moved.value = merged((await readEntry<EarningsDate[]>(table, to)) ?? [], value as EarningsDate[]);
      changes.push({ table, key }, await besidePlansHere(moved));
    }
  return changes;
}
