/** Changes that can be undone. Whatever replaces or deletes something of the user's is written here. */
import { signal } from "@preact/signals";
import { type Change, readEntry, readKeys, readTable, write } from "./database";
import type { Listing } from "./listing";

export const UNDO_TABLE = "replaced";
/** Of each kind, since a change to prices may hold whole histories. */
export const MOST_UNDOS = 20;
/** A portfolio makes sense only as a whole, so a change to any of these keeps all that they held. */
export const PORTFOLIO_TABLES = ["holdings", "rates", "portfolio"];
const UNDID = "Undid: ";

export interface UndoEntry {
  /** What was done, as in "Joined new rows to AAPL". */
  label: string;
  /** The changes that put back what was there. */
  before: Change[];
  /** The tables that held nothing but what `before` has. */
  wholeTables?: string[];
  /** The ids of the securities whose prices it took away. A note can't come back without them. */
  removedIds?: string[];
  /** The ids of those whose prices it stored, perhaps under a name that no earlier change knew. */
  storedIds?: string[];
  /** The key of the entry that this one undid. */
  undid?: string;
}

export interface WriteResult {
  isStored: boolean;
  /** How many values were replaced or deleted. */
  replaced: number;
  /** What `undo` takes, unless nothing changed. It starts with the time. */
  undoKey?: string;
}

/** This tab's latest change, if it replaced or deleted something. */
export const lastChange = signal<{ label: string; undoKey: string } | undefined>(undefined);

export const isUndoEntry = ({ label, before }: UndoEntry): boolean =>
  typeof label === "string" && Array.isArray(before);

export const isUndoing = (label: string): boolean => label.startsWith(UNDID);

let queue: Promise<unknown> = Promise.resolve();
let lastTime = 0;

/** Run one change after another, so that each keeps what the one before it left. */
function enqueue<T>(work: () => Promise<T>): Promise<T> {
  const result = queue.then(work);
  queue = result.catch(() => undefined);
  return result;
}

/** Class a change. Each kind has its own allowance, so small ones never push out the only copy of prices. */
function kindOf(replaced: Change[]): string {
  if (replaced.some(({ table }) => table === "prices")) return "prices";
  return replaced[0]?.table ?? "additions";
}

async function entriesIn(table: string): Promise<Change[]> {
  return [...(await readTable(table))].map(([key, value]) => ({ table, key, value }));
}

const idsIn = (changes: Change[]): string[] =>
  changes.flatMap(({ table, value }) => (table === "listings" && value ? (value as Listing).id : []));

async function record(label: string, changes: Change[], undid?: string): Promise<WriteResult> {
  if (!changes.length) return { isStored: true, replaced: 0 };
  const before = await Promise.all(
    changes.map(async ({ table, key }) => ({ table, key, value: await readEntry(table, key) })),
  );
  const replaced = before.filter(({ value }) => value !== undefined);
  const wholeTables = changes.some(({ table }) => PORTFOLIO_TABLES.includes(table)) ? PORTFOLIO_TABLES : [];
  const kept = [
    ...before.filter(({ table }) => !wholeTables.includes(table)),
    ...(await Promise.all(wholeTables.map(entriesIn))).flat(),
  ];
  const storedIds = idsIn(changes);
  const removedIds = idsIn(replaced).filter((id) => !storedIds.includes(id));
  const kind = kindOf(replaced);
  lastTime = Math.max(Date.now(), lastTime + 1);
  const undoKey = `${new Date(lastTime).toISOString()} ${Math.random()} ${kind}`;
  const alike = (await readKeys(UNDO_TABLE)).filter((key) => (key.split(" ")[2] ?? "prices") === kind);
  const keeping = [
    {
      table: UNDO_TABLE,
      key: undoKey,
      value: { label, before: kept, wholeTables, removedIds, storedIds, undid },
    },
    ...alike.slice(0, 1 - MOST_UNDOS).map((key) => ({ table: UNDO_TABLE, key })),
  ];
  // Nothing leaves the page until its copy is safe, or a reload in between would bring it back.
  if (replaced.length) await write(keeping);
  const writing = write(replaced.length ? changes : [...keeping, ...changes]);
  lastChange.value = replaced.length || undid ? { label, undoKey } : undefined;
  return { isStored: await writing, replaced: replaced.length, undoKey };
}

/**
 * Make changes, after storing what they replace. `label` says what is done. Changes that depend on what is
 * stored are given as a function, which is called once the earlier ones are made.
 */
export const writeUndoably = (
  label: string,
  changes: Change[] | (() => Change[] | Promise<Change[]>),
): Promise<WriteResult> =>
  enqueue(async () => record(label, Array.isArray(changes) ? changes : await changes()));

/** The keys of the changes that have not been undone, the latest first. */
export function undoableKeys(entries: ReadonlyMap<string, UndoEntry>): string[] {
  const undone = new Set([...entries.values()].map(({ undid }) => undid));
  return [...entries.keys()]
    .filter((key) => !undone.has(key))
    .sort()
    .reverse();
}

const thingOf = ({ table, key }: Change): string =>
  PORTFOLIO_TABLES.includes(table) ? table : `${table} ${key}`;

/**
 * The keys of the entries that undoing one takes back, oldest first: itself, and the later ones that changed the
 * same things. Without those, it would leave a mix that never existed.
 */
export function undoneWith(key: string, entries: ReadonlyMap<string, UndoEntry>): string[] {
  const touched = new Set<string>();
  return [...entries.keys()].sort().filter((other) => {
    if (other < key) return false;
    const { before, wholeTables = [], removedIds = [], storedIds = [] } = entries.get(other) as UndoEntry;
    const securities = [...removedIds, ...storedIds].map((id) => `prices of ${id}`);
    const things = [...wholeTables, ...before.map(thingOf), ...securities];
    if (other !== key && ![...things, ...removedIds].some((thing) => touched.has(thing))) return false;
    for (const thing of [...things, ...before.map(({ key }) => key)]) touched.add(thing);
    return true;
  });
}

/** Put things back as they were just before a change. That is a change too, so it can be undone in its turn. */
export const undo = (key: string): Promise<unknown> =>
  enqueue(async () => {
    const entries = await readTable(UNDO_TABLE, isUndoEntry);
    const label = entries.get(key)?.label;
    if (label === undefined) return void (lastChange.value = undefined);
    let changes: Change[] = [];
    for (const later of undoneWith(key, entries).reverse()) {
      const { before, wholeTables = [] } = entries.get(later) as UndoEntry;
      const present = (await Promise.all(wholeTables.map(entriesIn))).flat();
      changes = [
        ...changes.filter(({ table }) => !wholeTables.includes(table)),
        ...present.map(({ table, key }) => ({ table, key })),
        ...before,
      ];
    }
    const lastOfEach = new Map(changes.map((change) => [`${change.table} ${change.key}`, change]));
    const undoing = isUndoing(label) ? label.slice(UNDID.length) : UNDID + label;
    return record(undoing, [...lastOfEach.values()], key);
  });
