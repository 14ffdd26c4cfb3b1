import { useLayoutEffect, useState } from "preact/hooks";
import type { SizedTrade } from "../../../forecasts/answers/trade";
import { href, route } from "../../../navigation/route";
import { setSymbolParams } from "../../../navigation/selection";
import { planOutcome } from "../../../store/planOutcome";
import { planKey, plansOf, type SavedPlan, savePlan } from "../../../store/plans";
import { Button } from "../../../ui/Button";
import { isoDate } from "../../../ui/format";
import { Problem } from "../../../ui/Problem";
import { planParams } from "../../../widgets/plans/planParams";
import { PlanLine } from "./PlanLine";
import type { QuestionState } from "./state";

const SAVED = "Saved. Your next visit shows how it stands";

interface Props {
  state: QuestionState;
  /** Missing while the prices make no trade. */
  trade?: SizedTrade;
  /** Its shares come from an account, and are not the one share that stands in. */
  hasSize: boolean;
}

function planFrom(
  { forecast, ahead, prices }: QuestionState,
  trade: SizedTrade,
  hasSize: boolean,
): SavedPlan {
  return {
    symbol: forecast.listing.symbol,
    entry: trade.entry,
    start: trade.waits ? forecast.start : undefined,
    close: forecast.spot && forecast.close,
    stop: prices.stop,
    target: prices.target,
    from: isoDate(forecast.prices.days[forecast.origin]),
    until: isoDate(ahead.day),
    shares: (hasSize && trade.shares) || undefined,
    unit: forecast.prices.security.currency,
    odds: { entry: trade.entered, stop: trade.stopFirst, target: trade.targetFirst },
  };
}

/** The button that saves a trade, and this symbol's open plans. The latest of them opens with the question. */
export function SavedPlans({ state, trade, hasSize }: Props) {
  const { listing, prices } = state.forecast;
  const [isRefused, setRefused] = useState(false);
  const all = plansOf(listing);
  const live = all.filter((plan) => planOutcome(plan, prices).isLive).reverse();
  useLayoutEffect(() => {
    const { entry, stop, target } = route.peek().params;
    if (live.length && (entry ?? stop ?? target) === undefined)
      setSymbolParams({ ...planParams(live[0], prices), days: undefined }, { replace: true });
  }, [listing.id]);

  const plan = trade && planFrom(state, trade, hasSize);
  const isShown = (saved: SavedPlan) => {
    const { entry, stop, target, until } = planParams(saved, prices);
    const isNear = (a: unknown, b?: number) => a === b || Math.abs(Number(a) / Number(b) - 1) < 1e-9;
    const hasPrices = isNear(stop, plan?.stop) && isNear(target, plan?.target);
    return hasPrices && isNear(entry, plan?.start && plan.entry) && until === plan?.until;
  };
  const twin = plan && all.find((saved) => planKey(saved) === planKey(plan));
  const isResized = twin && plan.shares && twin.shares !== plan.shares;
  const isSaved = !isResized && Boolean(twin ?? live.find(isShown));
  const save = async (made: SavedPlan) =>
    setRefused(!(await savePlan(listing, twin ? { ...twin, shares: made.shares } : made)));
  return (
    <>
      {plan && (
        <Button kind="primary" disabled={isSaved} onClick={() => save(plan)}>
          {twin
            ? isResized
              ? "Save this size"
              : SAVED
            : isSaved
              ? "Saved earlier. These are today's figures"
              : "Save this plan"}
        </Button>
      )}
      {isRefused && (
        <Problem error="This browser won't store the plan, so it will be gone when the page closes." />
      )}
      {live.length > 0 && (
        <ul class="entries" aria-label="Open plans">
          {live.map((saved) => (
            <PlanLine key={planKey(saved)} listing={listing} plan={saved} prices={prices} />
          ))}
        </ul>
      )}
      {all.length > 0 && <a href={href("plans")}>All your plans, their risk and their results</a>}
    </>
  );
}
