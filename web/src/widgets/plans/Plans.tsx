import { listings, loadPrices } from "../../store/catalogue";
import type { Listing } from "../../store/listing";
import { planOf, type SavedPlan } from "../../store/plans";
import { useAsync } from "../../ui/useAsync";
import { PlanLine } from "./PlanLine";

function Plan({ listing, plan }: { listing: Listing; plan: SavedPlan }) {
  const { value: prices, error } = useAsync(() => loadPrices(listing), [listing]);
  if (prices) return <PlanLine {...{ listing, plan, prices }} />;
  return <li>{error ? `${listing.symbol}: ${(error as Error).message}` : listing.symbol}</li>;
}

/** Every saved plan, and how it stands. */
export function Plans() {
  const lines = listings.value.flatMap((listing) => {
    const plan = planOf(listing);
    return plan ? <Plan key={`${listing.from} ${listing.symbol}`} {...{ listing, plan }} /> : [];
  });
  return lines.length ? (
    <section class="card stack tight" aria-label="Your plans">
      <h2>Your plans</h2>
      <ul class="entries">{lines}</ul>
    </section>
  ) : null;
}
