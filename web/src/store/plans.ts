/** The trades that the user saved, one for each symbol. */
import { collection } from "./collection";
import { keyOf, type ListingId } from "./listing";
import { writeUndoably } from "./undo";

/** Its prices are as quoted on `from`, the day of the last close when it was saved. The days are yyyy-mm-dd. */
export interface SavedPlan {
  /** The price now, if one was in force, and else the close. */
  entry: number;
  /** The close on `from`, where that is not the entry. */
  close?: number;
  stop: number;
  target: number;
  from: string;
  until: string;
}

const plans = collection<SavedPlan>(
  "plans",
  ({ entry, close = entry, stop, target, from, until }) =>
    Math.min(entry, close, stop, target) > 0 && typeof from === "string" && until > from,
);

/** Where a plan that is made from a forecast starts. */
export const entryOf = ({
  close,
  spot,
}: {
  close: number;
  spot?: number;
}): Pick<SavedPlan, "entry" | "close"> => (spot ? { entry: spot, close } : { entry: close });

export const plansReady = plans.ready;

export const planOf = (listing: ListingId): SavedPlan | undefined => plans.items.value?.get(keyOf(listing));

/** Save a plan. With no plan, the saved one is deleted. Either can be undone. */
export async function setPlan(listing: ListingId, plan?: SavedPlan): Promise<boolean> {
  const verb = !plan ? "Deleted" : planOf(listing) ? "Replaced" : "Saved";
  const label = `${verb} the plan for ${listing.symbol}`;
  const { isStored } = await writeUndoably(label, [{ table: plans.table, key: keyOf(listing), value: plan }]);
  return isStored;
}
