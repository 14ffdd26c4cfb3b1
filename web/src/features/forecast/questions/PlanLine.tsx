import { href } from "../../../navigation/route";
import type { Prices } from "../../../prices/prices";
import { type Listing, paramsOf } from "../../../store/listing";
import { planOutcome } from "../../../store/planOutcome";
import { deletePlan, type SavedPlan } from "../../../store/plans";
import { IconButton } from "../../../ui/Button";
import { dayOf, formatDay } from "../../../ui/format";
import { orderInWords, outcomeInWords } from "../../../widgets/plans/outcomeInWords";
import { planParams } from "../../../widgets/plans/planParams";

/** A saved plan and how it stands, as an item of an `entries` list. */
export function PlanLine({ listing, plan, prices }: { listing: Listing; plan: SavedPlan; prices: Prices }) {
  const outcome = planOutcome(plan, prices);
  const order = orderInWords(outcome, prices);
  return (
    <li>
      <p>
        <a href={href("forecast", { ...paramsOf(listing), ...planParams(plan, prices) })}>
          {order}, until {formatDay(dayOf(plan.until))}
        </a>
        . {outcomeInWords(outcome, prices)}
      </p>
      <IconButton
        icon="trash"
        label={`Delete the plan: ${order}`}
        onClick={() => deletePlan(listing, plan)}
      />
    </li>
  );
}
