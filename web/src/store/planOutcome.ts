/** What has become of a saved plan, by the prices since it was made. */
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
  let scale = days[origin] === from ? splitIn(close[origin] / plan.entry) : 1;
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
    // A plan may start from the price now, so the close can lie outside its stop and its target.
    const isTouched = (level: number) =>
      level < Math.max(plan.stop, plan.target) ? low <= level * scale : high >= level * scale;
    const [isStopped, isWon] = [isTouched(plan.stop), isTouched(plan.target)];
    if (isStopped || isWon)
      return outcome(isStopped && isWon ? "both" : isStopped ? "stop" : "target", days[row]);
  }
  const last = days[days.length - 1];
  return last >= until ? outcome("ended", until) : outcome("open", last);
}
