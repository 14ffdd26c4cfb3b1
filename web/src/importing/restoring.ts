/** Add a backup to what is here. Its prices find their securities as any others do, and its notes follow them. */
import { stringify } from "devalue";
import type { Prices } from "../prices/prices";
import type { Holding } from "../risk/holdings";
import { readBackup } from "../store/backup";
import { type Change, readEntry } from "../store/database";
import { replacingInverses, restoringHoldings } from "../store/holdings";
import { HISTORIES, LISTINGS, saveImports } from "../store/imported";
import { besidePlansHere, withNewIds } from "../store/notes";
import { arePlans } from "../store/plans";
import { assignToListings, type Assignment } from "./assigning";
import { doneWith, firstFew, type ImportState } from "./status";

/** What the user would call the things in each table. The others hold nothing that was typed. */
const KINDS: Record<string, string | undefined> = {
  holdings: "holdings",
  rates: "exchange rates",
  portfolio: "choice of currency",
  plans: "plans",
  earnings: "earnings dates",
  jumps: "choices about splits",
  yields: "dividend yields",
  units: "currencies and lots",
  preferences: "typed figures",
  regressions: "regressions",
};

/** A holding that had not found its prices yet means the backup's of its symbol, whatever they are called here. */
function tiedToBackup(holding: Holding, histories: Prices[], { destinations }: Assignment): Holding {
  const given = histories.find(({ symbol }) => symbol.toUpperCase() === holding.symbol.toUpperCase());
  const { id, symbol } = destinations.find(({ givenId }) => givenId === given?.security.id) ?? {};
  return holding.securityId || symbol === given?.symbol ? holding : { ...holding, securityId: id };
}

/** Whether a change to a security's plans leaves each of those that are here as it is. */
const onlyAddsTo = (here: unknown, { table, value }: Change): boolean =>
  table === "plans" &&
  arePlans(here) &&
  arePlans(value) &&
  here.every((plan) => value.some((other) => stringify(other) === stringify(plan)));

export async function restoreBackup(file: File): Promise<ImportState> {
  const entries = await readBackup(file);
  const valuesIn = <T>(name: string, among: Change[]) =>
    among.filter(({ table }) => table === name).map(({ value }) => value as T);
  const histories = valuesIn<Prices>(HISTORIES, entries);
  const assignment = await assignToListings(histories.map((history) => [history]));
  const { destinations, changed, notes: told } = assignment;
  const newIds = new Map(destinations.map(({ givenId, id }) => [givenId, id]));
  const rekeyed = entries.map((entry) => withNewIds(entry, newIds));
  const held = valuesIn<Holding>("holdings", rekeyed).map((one) => tiedToBackup(one, histories, assignment));
  const wanted = [
    ...replacingInverses(rekeyed.filter(({ table }) => ![HISTORIES, LISTINGS, "holdings"].includes(table))),
    ...(await restoringHoldings(held)),
  ];

  const changes: Change[] = [];
  const overruled = new Set<string>();
  for (const change of await Promise.all(wanted.map(besidePlansHere))) {
    const here = await readEntry(change.table, change.key);
    if (stringify(here) === stringify(change.value)) continue;
    changes.push(change);
    const kind = KINDS[change.table];
    if (here !== undefined && kind && !onlyAddsTo(here, change)) overruled.add(kind);
  }

  const written = await saveImports(changed, `Opened the backup ${file.name}`, changes);
  const notes = [`Restored ${file.name}.`, ...firstFew(told)];
  if (!written.undoKey) notes.push("This browser already had all of it.");
  if (overruled.size) {
    const kinds = new Intl.ListFormat("en-GB").format(overruled);
    notes.push(`Where the two differed, the backup's ${kinds} took the place of this browser's.`);
  }
  return doneWith(notes, written);
}
