import { paramsOf } from "../../store/catalogue";
import type { Prices } from "../../prices/prices";
import type { Listing } from "../../store/listing";
import { type SavedPlan, setPlan } from "../../store/plans";
import { dayOf, formatDay } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { href } from "../../navigation/route";
import { planOutcome } from "../../store/planOutcome";
import { outcomeInWords } from "./outcomeInWords";

/** A saved plan and how it stands, as an item of an `entries` list. An open one links to today's odds. */
export function PlanLine({ listing, plan, prices }: { listing: Listing; plan: SavedPlan; prices: Prices }) {
  const outcome = planOutcome(plan, prices);
  const { state, stop, target } = outcome;
  const asked = state === "open" ? { stop, target, until: plan.until } : {};
  return (
    <li>
      <p>
        <a href={href("forecast", { ...paramsOf(listing), ask: "trade", ...asked })}>
          {listing.symbol}, planned to {formatDay(dayOf(plan.until))}
        </a>
        . {outcomeInWords(outcome, prices)}
      </p>
      <IconButton
        icon="trash"
        label={`Delete the plan for ${listing.symbol}`}
        onClick={() => setPlan(listing)}
      />
    </li>
  );
}
