/** The trades that the user saved: a list for each security, oldest first. */
import { collection } from "./collection";
import { keyOf, type ListingId } from "./listing";
import { writeUndoably } from "./undo";
import { lastSeenBefore } from "./visits";

/**
 * Its prices and its shares are as they were on `from`, the day of the last close when it was saved. The days are
 * yyyy-mm-dd.
 */
export interface SavedPlan {
  /** The name that it was saved under, in case its prices go. */
  symbol: string;
  entry: number;
  /** The price when it was saved, if it had to wait for its entry. */
  start?: number;
  /** The close on `from`, if it started from a price now in its place. */
  close?: number;
  stop: number;
  target: number;
  from: string;
  until: string;
  shares?: number;
  /** That of its prices, if it was known. */
  unit?: string;
  /** As stated when it was saved: that the entry is reached, and that each of the others then comes first. */
  odds?: { entry: number; stop: number; target: number };
  /** The price that the user says it opened at. */
  fill?: number;
  /** Where the user closed it, whatever the prices show. */
  exit?: { date: string; price: number };
}

function isPlan(plan?: SavedPlan): boolean {
  if (!plan) return false;
  const { entry, start = entry, close = entry, stop, target, from, until, shares = 1, fill = 1, exit } = plan;
  const isPositive = Math.min(entry, start, close, stop, target, shares, fill, exit?.price ?? 1) > 0;
  return isPositive && typeof from === "string" && until > from && (!exit || exit.date >= from);
}

export const arePlans = (value: unknown): value is SavedPlan[] => Array.isArray(value) && value.every(isPlan);

const plans = collection<SavedPlan[]>("plans", arePlans);

/** Every plan, by the id of its security. */
export const plansById = plans.items;

export const plansOf = (listing: Pick<ListingId, "id">): SavedPlan[] =>
  plans.items.value?.get(keyOf(listing)) ?? [];

/** Whether there may be anything about one of its plans that the user has yet to hear. */
export const hasRecentPlan = (listing: ListingId): boolean =>
  plansOf(listing).some(({ exit, until }) => !exit && until > lastSeenBefore(listing));

/** Plans with the same prices and dates are one plan, on any device. */
export const planKey = ({ from, until, entry, stop, target }: SavedPlan): string =>
  [from, until, entry, stop, target].join(" ");

const byKey = (all: SavedPlan[]) => new Map(all.map((plan) => [planKey(plan), plan]));

/** Add plans from elsewhere. Each overrules its twin, but takes away no price that was typed for it. */
export function mergedPlans(known: SavedPlan[], others: SavedPlan[]): SavedPlan[] {
  const all = byKey(known);
  for (const [key, plan] of byKey(others)) {
    const typed = Object.entries(plan).filter(([, value]) => value !== undefined);
    all.set(key, { ...(all.get(key) ?? plan), ...Object.fromEntries(typed) });
  }
  return [...all.values()].sort((a, b) => a.from.localeCompare(b.from));
}

/** The plans that were saved since the page opened. */
export const justSaved = new Set<string>();

async function change(
  label: string,
  id: string,
  edit: (known: SavedPlan[]) => SavedPlan[],
): Promise<boolean> {
  const { isStored } = await writeUndoably(label, () => {
    const edited = edit(plansOf({ id }));
    return [{ table: plans.table, key: id, value: edited.length ? edited : undefined }];
  });
  return isStored;
}

type Owner = Pick<ListingId, "id" | "symbol">;

/** Save a plan, or changes to its size, its fill and its exit. False if the browser won't store it. */
export function savePlan(owner: Owner, plan: SavedPlan): Promise<boolean> {
  const isNew = !byKey(plansOf(owner)).has(planKey(plan));
  if (isNew) justSaved.add(planKey(plan));
  const label = `${isNew ? "Saved" : "Changed"} a plan for ${owner.symbol}`;
  return change(label, keyOf(owner), (known) => [...byKey([...known, plan]).values()]);
}

export const deletePlan = (owner: Owner, plan: SavedPlan): Promise<boolean> =>
  change(`Deleted a plan for ${owner.symbol}`, keyOf(owner), (known) =>
    known.filter((other) => planKey(other) !== planKey(plan)),
  );
