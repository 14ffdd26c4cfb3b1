/** Everything that this browser stores for the site, secrets aside, as one file. */
import { stringify, unflatten } from "devalue";
import type { Prices } from "../prices/prices";
import { isSecretTable } from "./collection";
import { type Change, readTable, tableNames } from "./database";
import { HISTORIES, isHistory } from "./imported";
import { FORMAT, upgraded } from "./migrations";
import { arePlans } from "./plans";
import { UNDO_TABLE } from "./undo";

/** What was replaced is left out too: it would undo changes in a browser that never saw them. */
const isBackedUp = (table: string): boolean => !isSecretTable(table) && table !== UNDO_TABLE;

/** Make the backup's file. The entries are in devalue's form of JSON, which keeps typed arrays and NaN. */
export async function makeBackup(): Promise<Blob> {
  const entries: Change[] = [];
  for (const table of (await tableNames()).filter(isBackedUp))
    for (const [key, value] of await readTable(table)) entries.push({ table, key, value });
  return new Blob([`{"tickercastBackup":${FORMAT},"entries":`, stringify(entries), "}"], {
    type: "application/json",
  });
}

const isValid = ({ table, key, value }: Change) =>
  typeof table === "string" &&
  typeof key === "string" &&
  value != null &&
  isBackedUp(table) &&
  (table !== HISTORIES || isHistory(value as Prices)) &&
  (table !== "plans" || arePlans(value));

function entriesOf(text: string): { format?: number; entries?: Change[] } {
  try {
    const { tickercastBackup: format, entries: flat } = JSON.parse(text);
    if (!(format >= 1 && format <= FORMAT)) return { format };
    const entries = (unflatten(flat) as Change[]).map((entry) => upgraded(entry, format));
    return entries.every(isValid) ? { entries } : {};
  } catch {
    return {};
  }
}

/** A backup's entries, in today's format. */
export async function readBackup(file: File): Promise<Change[]> {
  const { format = 0, entries } = entriesOf(await file.text());
  if (format > FORMAT) throw new Error(`${file.name} was saved by a newer version of this site.`);
  if (!entries) throw new Error(`${file.name} is damaged, so nothing was restored. Use another backup.`);
  return entries;
}
