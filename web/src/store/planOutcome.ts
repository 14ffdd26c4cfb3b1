/** Works out what has become of a saved plan, from the prices since it was made. */
import { datesAhead, dayNumber } from "../prices/calendars";
import type { Prices } from "../prices/prices";
import { splitIn, splitOn } from "../prices/quotedSplits";
import type { SavedPlan } from "./plans";

export interface PlanOutcome {
  state: "open" | "stop" | "target" | "both" | "ended";
  /** The day that settled it, or else that of the last price. */
  day: number;
  /** As quoted on that day, so after any split. */
  stop: number;
  target: number;
  /** The trading days up to then that have no row. The stop or the target may have been touched on them. */
  unseen: number[];
}

/** Where the exchange's holidays are unknown, a break of up to this many weekdays is taken for one. */
const LONGEST_HOLIDAY = 2;

function missingDays({ days, security }: Prices, from: number, to: number): number[] {
  const before = Int32Array.from([...days.filter((day) => day < from), from]);
  const { days: ahead, approximate } = datesAhead({ days: before, security }, Math.max(to - from, 0));
  const present = new Set(days.subarray(before.length - 1));
  const breaks: number[][] = [[]];
  for (const day of ahead.filter((day) => day <= to)) {
    if (present.has(day)) breaks.push([]);
    else breaks[breaks.length - 1].push(day);
  }
  return breaks.filter(({ length }) => !approximate || length > LONGEST_HOLIDAY).flat();
}

export function planOutcome(plan: SavedPlan, prices: Prices): PlanOutcome {
  const { days, close } = prices;
  const [from, until] = [dayNumber(plan.from), dayNumber(plan.until)];
  const origin = days.findLastIndex((day) => day <= from);
  // A source may restate its earlier closes after a split, or leave them and adjust only the adjusted ones.
  let scale = days[origin] === from ? splitIn(close[origin] / (plan.close ?? plan.entry)) : 1;
  const outcome = (state: PlanOutcome["state"], day: number) => ({
    state,
    day,
    stop: plan.stop * scale,
    target: plan.target * scale,
    unseen: missingDays(prices, from, day),
  });
  for (let row = origin + 1; row < days.length && days[row] <= until; row++) {
    scale *= splitOn(prices, row);
    const [low, high] = [prices.low[row] || close[row], prices.high[row] || close[row]];
    const isTouched = (barrier: number) => {
      const reaches = (price: number) =>
        barrier < plan.entry ? price <= barrier * scale : price >= barrier * scale;
      // If the price crossed the barrier on its way to the entry, that day's low or high came before the plan.
      const wasCrossed =
        plan.close &&
        row === origin + 1 &&
        reaches(plan.close * scale) &&
        reaches(prices.open[row] || plan.close * scale);
      return reaches(wasCrossed ? close[row] : barrier < plan.entry ? low : high);
    };
    const [isStopped, isWon] = [isTouched(plan.stop), isTouched(plan.target)];
    if (isStopped || isWon)
      return outcome(isStopped && isWon ? "both" : isStopped ? "stop" : "target", days[row]);
  }
  const last = days[days.length - 1];
  return last >= until ? outcome("ended", until) : outcome("open", last);
}
