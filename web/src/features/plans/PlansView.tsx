import { useMemo } from "preact/hooks";
import { href } from "../../navigation/route";
import type { Prices } from "../../prices/prices";
import { listings, listingWithId, loadPrices } from "../../store/catalogue";
import { planOutcome } from "../../store/planOutcome";
import { deletePlan, planKey, plansById, type SavedPlan } from "../../store/plans";
import { Button, IconButton } from "../../ui/Button";
import { downloadCsv } from "../../ui/download";
import { dayOf, formatDay, formatMoney } from "../../ui/format";
import { useAsync } from "../../ui/useAsync";
import { ImportStatus } from "../../widgets/importing/ImportStatus";
import { OpenFile } from "../../widgets/importing/OpenFile";
import { useLiveRefresh } from "../../widgets/news/useLiveRefresh";
import type { Booked } from "./book";
import { ClosedPlans } from "./ClosedPlans";
import { OpenPlans } from "./OpenPlans";
import { plansTable } from "./plansCsv";
import "./plans.css";

/** A plan whose prices are not to be had. */
interface Unpriced {
  id: string;
  plan: SavedPlan;
  problem: string;
}

function bookOf(plans: ReadonlyMap<string, SavedPlan[]>, histories: Map<string, Prices | Error>) {
  const [booked, unpriced]: [Booked[], Unpriced[]] = [[], []];
  for (const [id, prices] of histories) {
    const listing = listingWithId(id);
    for (const plan of plans.get(id) ?? []) {
      if (prices instanceof Error) unpriced.push({ id, plan, problem: prices.message });
      else if (listing) booked.push({ listing, prices, plan, outcome: planOutcome(plan, prices) });
    }
  }
  const open = booked.filter(({ outcome }) => outcome.isLive);
  const closed = booked.filter(({ outcome }) => !outcome.isLive);
  return {
    open: open.sort((a, b) => a.plan.until.localeCompare(b.plan.until)),
    closed: closed.sort((a, b) => b.outcome.day - a.outcome.day),
    unpriced,
  };
}

async function historyOf(id: string): Promise<[string, Prices | Error]> {
  const listing = listingWithId(id);
  if (!listing) return [id, new Error("Its prices are no longer here.")];
  return [id, await loadPrices(listing).catch((error: Error) => error)];
}

function UnpricedPlans({ plans }: { plans: Unpriced[] }) {
  return (
    <section class="card stack tight" aria-label="Plans with no prices">
      <h2>Plans with no prices</h2>
      <p class="muted small">These are kept, but are in no total and no export.</p>
      <ul class="entries">
        {plans.map(({ id, plan, problem }) => (
          <li key={`${id} ${planKey(plan)}`}>
            <p>
              <b>{plan.symbol}</b> at {formatMoney(plan.entry)}, with a stop of {formatMoney(plan.stop)} and a
              target of {formatMoney(plan.target)}, until {formatDay(dayOf(plan.until))}. {problem}
            </p>
            <IconButton
              icon="trash"
              label={`Delete the plan for ${plan.symbol}`}
              onClick={() => deletePlan({ id, symbol: plan.symbol }, plan)}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}

export default function PlansView() {
  const plans = plansById.value ?? new Map<string, SavedPlan[]>();
  const ids = [...plans.keys()];
  const { latest: histories } = useAsync(
    async () => new Map(await Promise.all(ids.map(historyOf))),
    [JSON.stringify(ids), listings.value],
  );
  const book = useMemo(() => bookOf(plans, histories ?? new Map()), [plans, histories]);
  const { open, closed, unpriced } = book;
  useLiveRefresh(open.map(({ listing }) => listing));
  return (
    <>
      <div class="page-head">
        <h1>Plans</h1>
        <div class="toolbar">
          <OpenFile />
          {open.length + closed.length > 0 && (
            <Button
              icon="download"
              onClick={() => downloadCsv("plans.csv", plansTable([...open, ...closed]))}
            >
              Download CSV
            </Button>
          )}
        </div>
      </div>
      <ImportStatus />
      {open.length > 0 && <OpenPlans plans={open} />}
      {closed.length > 0 && <ClosedPlans plans={closed} />}
      {unpriced.length > 0 && <UnpricedPlans plans={unpriced} />}
      {!plans.size && (
        <section class="card empty">
          <h2>No plans yet</h2>
          <p>
            Save a trade with its entry, stop and target. This page adds up what your plans put at risk, and
            shows how each one went.
          </p>
          <a class="button primary" href={href("forecast", { ask: "trade" })}>
            Plan a trade
          </a>
        </section>
      )}
    </>
  );
}
