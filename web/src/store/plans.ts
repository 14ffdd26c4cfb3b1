/** The trades that the user saved, one for each symbol. */
import { collection } from "./collection";
import { keyOf, type ListingId } from "./listing";
import { writeUndoably } from "./undo";

/** Its prices are as quoted on the day of `from`, whose close is the `entry`. The days are yyyy-mm-dd. */
export interface SavedPlan {
  entry: number;
  stop: number;
  target: number;
  from: string;
  until: string;
}

const plans = collection<SavedPlan>(
  "plans",
  ({ entry, stop, target, from, until }) =>
    Math.min(entry, stop, target) > 0 && typeof from === "string" && until > from,
);

export const plansReady = plans.ready;

export const planOf = (listing: ListingId): SavedPlan | undefined => plans.items.value?.get(keyOf(listing));

/** Save a plan. With no plan, the saved one is deleted. Either can be undone. */
export async function setPlan(listing: ListingId, plan?: SavedPlan): Promise<boolean> {
  const verb = !plan ? "Deleted" : planOf(listing) ? "Replaced" : "Saved";
  const label = `${verb} the plan for ${listing.symbol}`;
  const { isStored } = await writeUndoably(label, [{ table: plans.table, key: keyOf(listing), value: plan }]);
  return isStored;
}
