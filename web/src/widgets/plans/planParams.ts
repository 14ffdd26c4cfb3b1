import type { Params } from "../../navigation/route";
import type { Prices } from "../../prices/prices";
import { planOutcome, restatement } from "../../store/planOutcome";
import type { SavedPlan } from "../../store/plans";

/**
 * The settings that reopen a plan on the forecast. One that is waiting or open gets today's odds, and a closed one
 * is shown from the day that it was made.
 */
export function planParams(plan: SavedPlan, prices: Prices): Params {
  const { state, isLive, scale } = planOutcome(plan, prices);
  const quoted = (price: number) =>
    Number((price * (isLive ? scale : restatement(plan, prices))).toPrecision(12));
  const hasEntry = isLive ? state === "waiting" : plan.start || plan.close;
  return {
    ask: "trade",
    entry: hasEntry ? quoted(plan.entry) : undefined,
    stop: quoted(plan.stop),
    target: quoted(plan.target),
    until: plan.until,
    asof: isLive ? undefined : plan.from,
  };
}
