/** What the user has noted about a security: a star, a plan, typed dates, and whatever else goes by `keyOf`. */
import { merged } from "../prices/earnings";
import type { EarningsDate } from "../prices/security";
import { type Change, readEntry, readTable, tableNames } from "./database";
import { UNDO_TABLE } from "./undo";

/** The tables of prices go by symbol, and are too large to search. */
const NOT_NOTES = ["prices", "listings", UNDO_TABLE];

const noteTables = async () => (await tableNames()).filter((table) => !NOT_NOTES.includes(table));

/** The changes that delete every note on these securities. */
export async function deletingNotes(ids: string[]): Promise<Change[]> {
  return (await noteTables()).flatMap((table) => ids.map((key) => ({ table, key })));
}

/** An entry, with the ids in it replaced. Holdings and regressions name their security by `securityId`. */
export function withNewIds(entry: Change, newIds: ReadonlyMap<string, string>): Change {
  const value = entry.value as { securityId?: string };
  const [key, securityId] = [newIds.get(entry.key), newIds.get(value.securityId ?? "")];
  if (!key && !securityId) return entry;
  return { ...entry, key: key ?? entry.key, value: securityId ? { ...value, securityId } : value };
}

/** The changes that hand the notes on one id to another. They overrule its own, but typed dates add up. */
export async function movingNotes(from: string, to: string): Promise<Change[]> {
  const changes: Change[] = [];
  for (const table of await noteTables())
    for (const [key, value] of await readTable(table)) {
      const entry = { table, key, value };
      const moved = withNewIds(entry, new Map([[from, to]]));
      if (moved === entry) continue;
      if (table === "earnings")
        moved.value = merged((await readEntry<EarningsDate[]>(table, to)) ?? [], value as EarningsDate[]);
      changes.push({ table, key }, moved);
    }
  return changes;
}
