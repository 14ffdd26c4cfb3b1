/** Every plan with its outcome, and what they come to together. */
import { dayNumber } from "../../prices/calendars";
import type { Prices } from "../../prices/prices";
import { correlationOf } from "../../risk/correlations";
import type { Listing } from "../../store/listing";
import { type PlanOutcome, planOutcome } from "../../store/planOutcome";
import type { SavedPlan } from "../../store/plans";
import { count, groupBy } from "../../support/lists";
import { sum } from "../../support/matrices";

/** From this correlation on, two plans are close to being one bet. */
const MOVES_TOGETHER = 0.5;

export interface Booked {
  listing: Listing;
  prices: Prices;
  plan: SavedPlan;
  outcome: PlanOutcome;
}

/** Add up an amount over the plans that have it, for each currency apart. */
export function totalsOf(plans: Booked[], amount: "atRisk" | "profit") {
  const known = plans.filter(({ outcome }) => !Number.isNaN(outcome[amount]));
  const total = (some: Booked[]) => sum(some.map(({ outcome }) => outcome[amount]));
  return [...groupBy(known, ({ outcome }) => outcome.currency)].map(([currency, alike]) => ({
    currency,
    total: total(alike),
    waiting: total(alike.filter(({ outcome }) => outcome.state === "waiting")),
  }));
}

export interface Tie {
  symbol: string;
  /** That of the two plans' results, so a long and a short in like symbols have a negative one. */
  correlation: number;
}

/** For each plan, the others whose results have moved with its own or against them, the closest first. */
export function tiesOf(plans: Booked[]): Tie[][] {
  const histories = [...new Set(plans.map(({ prices }) => prices))];
  const lower = histories.map((one, i) => histories.slice(0, i).map((other) => correlationOf(one, other)));
  return plans.map((one) => {
    const ties = plans.flatMap((other) => {
      const [j, i] = [one, other].map(({ prices }) => histories.indexOf(prices)).sort((a, b) => a - b);
      const correlation =
        (i === j ? 1 : lower[i][j]) * (one.outcome.isShort === other.outcome.isShort ? 1 : -1);
      const isTied = one !== other && Math.abs(correlation) >= MOVES_TOGETHER;
      return isTied ? { symbol: other.listing.symbol, correlation } : [];
    });
    const distinct = new Map(ties.map((tie) => [`${tie.symbol} ${tie.correlation}`, tie]));
    return [...distinct.values()].sort((a, b) => Math.abs(b.correlation) - Math.abs(a.correlation));
  });
}

/**
 * Set the stated odds beside what the prices did. Only plans whose date has passed count, since those that are
 * stopped close soonest, and each is followed as if it had not been closed by hand.
 */
export function oddsRecordOf(plans: Booked[]) {
  const opened = plans.flatMap(({ plan, prices }) => {
    if (!plan.odds || prices.days[prices.days.length - 1] < dayNumber(plan.until)) return [];
    const { state } = planOutcome({ ...plan, exit: undefined }, prices);
    return state === "missed" ? [] : { ...plan.odds, state };
  });
  return {
    count: opened.length,
    stops: count(opened, ({ state }) => state === "stop" || state === "both"),
    targets: count(opened, ({ state }) => state === "target"),
    expectedStops: sum(opened.map(({ stop }) => stop)),
    expectedTargets: sum(opened.map(({ target }) => target)),
  };
}
