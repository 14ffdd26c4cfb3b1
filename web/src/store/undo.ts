/** Changes that replace something of the user's. What was there is stored first, so they can be undone. */
import { type Change, readEntry, readKeys, write } from "./database";

export const UNDO_TABLE = "replaced";
/** Each may hold whole price histories. */
export const MOST_UNDOS = 20;
const UNDID = "Undid: ";

export interface Replacement {
  /** What was done, as in "Joined new rows to AAPL". */
  label: string;
  /** The changes that put back what was there. */
  before: Change[];
}

export interface Written {
  isStored: boolean;
  /** How many values were replaced or deleted. */
  replaced: number;
  /** What `undo` takes, if there were any. It starts with the time. */
  undoKey?: string;
}

export async function writeUndoably(label: string, changes: Change[]): Promise<Written> {
  const before = await Promise.all(
    changes.map(async ({ table, key }) => ({ table, key, value: await readEntry(table, key) })),
  );
  const replaced = before.filter(({ value }) => value !== undefined).length;
  if (!replaced) return { isStored: await write(changes), replaced };
  const undoKey = `${new Date().toISOString()} ${Math.random()}`;
  const oldest = (await readKeys(UNDO_TABLE)).slice(0, 1 - MOST_UNDOS);
  const isStored = await write([
    { table: UNDO_TABLE, key: undoKey, value: { label, before } satisfies Replacement },
    ...oldest.map((key) => ({ table: UNDO_TABLE, key })),
    ...changes,
  ]);
  return { isStored, replaced, undoKey };
}

export const isReplacement = ({ label, before }: Replacement): boolean =>
  typeof label === "string" && Array.isArray(before);

/** Put back what was there. That replaces what is there now, so it can be undone in its turn. */
export async function undo(key: string): Promise<void> {
  const replacement = await readEntry(UNDO_TABLE, key, isReplacement);
  if (!replacement) return;
  const { label, before } = replacement;
  await writeUndoably(label.startsWith(UNDID) ? label.slice(UNDID.length) : UNDID + label, before);
  await write([{ table: UNDO_TABLE, key }]);
}
