/** Works out what has become of a saved plan, from the prices since it was made. */
import { clamp } from "../forecasts/barriers";
import { datesAhead, dayNumber, isoDate } from "../prices/calendars";
import type { Prices } from "../prices/prices";
import { splitIn, splitOn } from "../prices/quotedSplits";
import { currencyOf, inWholes } from "../prices/units";
import type { SavedPlan } from "./plans";

/** How a plan stands, with its prices for a share as it was when the plan was saved. */
interface Progress {
  /** "both" counts as the stop. "ended" is at its date's close, "missed" never opened, and "closed" is by hand. */
  state: "waiting" | "open" | "stop" | "target" | "both" | "ended" | "missed" | "closed";
  /** The day that settled it, or else that of the last price. */
  day: number;
  /** The day on which it opened, if it has. */
  opened?: number;
  /** The price that it opened at, or else its entry. */
  fill: number;
  /** The price that it closed at, or else the last one. */
  price: number;
  /** What each share paid while it was open. */
  dividends: number;
  /** What splits have multiplied the quoted price by, up to `day`. */
  scale: number;
  /** A day whose low or high reached one of its prices, either before it opened or after. */
  unclear?: number;
}

/** How a plan stands, with its prices and its shares as they were on `day`, so after any split. */
export interface PlanOutcome extends Progress, Pick<SavedPlan, "entry" | "stop" | "target"> {
  isShort: boolean;
  /** It is waiting or open. */
  isLive: boolean;
  /** NaN if it has no size, as is all of its money. */
  shares: number;
  /** The whole currency of `profit` and `atRisk`. */
  currency: string;
  /** With dividends and without fees. NaN until it opens. */
  profit: number;
  /** The profit as a multiple of the loss that was planned at the stop: its R. */
  multiple: number;
  /** What it loses between its fill and its stop. */
  atRisk: number;
  /** The trading days up to `day` that have no row. Any of its prices may have been touched on them. */
  unseen: number[];
}

/** A published low or high is a 32-bit float, which may fall this far short of the price that it stands for. */
const ROUNDING = 2e-7;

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

/** What a source has multiplied the plan's own close by, since some restate earlier closes after a split. */
export function restatement(plan: SavedPlan, { days, close }: Prices): number {
  const origin = days.indexOf(dayNumber(plan.from));
  return origin < 0 ? 1 : splitIn(close[origin] / (plan.close ?? plan.start ?? plan.entry));
}

/** A row's prices, divided by `scale`. With no open, the day starts as near the last close as its range allows. */
function barOn(prices: Prices, row: number, scale: number, lastClose: number) {
  const close = prices.close[row] / scale;
  const [low, high] = [prices.low[row] / scale || close, prices.high[row] / scale || close];
  return { open: prices.open[row] / scale || clamp(lastClose, low, high), low, high, close };
}

type Bar = ReturnType<typeof barOn>;

/** A price to watch for, and whether it is reached from below (1) or from above (−1). */
interface Barrier {
  at: number;
  side: number;
}

const reaches = (price: number, { at, side }: Barrier): boolean => side * (price / at - 1) >= -ROUNDING;
const touches = (bar: Bar, barrier: Barrier): boolean =>
  reaches(barrier.side > 0 ? bar.high : bar.low, barrier);

function paidBetween({ security }: Prices, after: number, last: number): number {
  const [since, until] = [after, last].map(isoDate);
  const paid = security.dividends?.filter(({ date }) => date > since && date <= until);
  return paid?.reduce((total, { amount }) => total + amount, 0) ?? 0;
}

/** Follow a plan from day to day. An order that a day opens past is filled at that open. */
function follow(plan: SavedPlan, prices: Prices): Progress {
  const [from, end] = [dayNumber(plan.from), dayNumber(plan.exit?.date ?? plan.until)];
  const start = plan.start ?? plan.entry;
  const entry = { at: plan.entry, side: Math.sign(plan.entry - start) };
  const [stop, target] = [plan.stop, plan.target].map((at) => ({ at, side: Math.sign(at - plan.entry) }));
  const now: Progress = {
    ...(plan.start ? { state: "waiting" } : { state: "open", opened: from }),
    ...{ day: from, fill: plan.entry, price: start, dividends: 0, scale: restatement(plan, prices) },
  };
  for (const [row, day] of prices.days.entries()) {
    if (day <= from || day > end) continue;
    now.scale *= splitOn(prices, row);
    // A plan from a price now was made during its first day, after that day's open and its dividend.
    const isPartDay = plan.close !== undefined && now.day === from;
    const bar = barOn(prices, row, now.scale, isPartDay ? (plan.close as number) : now.price);
    if (now.state === "open" && !isPartDay) now.dividends += paidBetween(prices, now.day, day) / now.scale;
    [now.day, now.price] = [day, bar.close];
    let first = isPartDay && bar.high > bar.low ? start : bar.open;
    /** Where the price had been that day before the trade opened, only the close shows that it went back. */
    let hadPassed = (barrier: Barrier) => isPartDay && reaches(bar.open, barrier);
    const isReached = (barrier: Barrier) => {
      if (reaches(bar.close, barrier) || !touches(bar, barrier)) return reaches(bar.close, barrier);
      if (isPartDay || hadPassed(barrier)) now.unclear = day;
      return !hadPassed(barrier);
    };
    if (now.state === "waiting") {
      if (!isReached(entry)) continue;
      if (!reaches(first, entry)) [first, hadPassed] = [entry.at, ({ side }) => side !== entry.side];
      Object.assign(now, { state: "open", opened: day, fill: first });
    }
    if (plan.exit) continue;
    const gapped = [stop, target].find((barrier) => reaches(first, barrier));
    if (gapped) return { ...now, state: gapped === stop ? "stop" : "target", price: first };
    const [isStopped, isWon] = [isReached(stop), isReached(target)];
    if (isStopped) return { ...now, state: isWon ? "both" : "stop", price: stop.at };
    if (isWon) return { ...now, state: "target", price: target.at };
  }
  if (plan.exit)
    return {
      ...now,
      state: "closed",
      day: end,
      opened: now.opened ?? end,
      price: plan.exit.price,
      unclear: undefined,
    };
  if (prices.days[prices.days.length - 1] < end) return now;
  return { ...now, state: now.state === "open" ? "ended" : "missed", day: end };
}

export function planOutcome(plan: SavedPlan, prices: Prices): PlanOutcome {
  const progress = follow(plan, prices);
  const { state, day, opened, price, dividends, scale } = progress;
  const fill = plan.fill ?? progress.fill;
  const [side, shares] = [Math.sign(plan.entry - plan.stop), plan.shares ?? NaN];
  const unit = plan.unit || prices.security.currency;
  const gain = opened === undefined ? NaN : side * (price - fill + dividends);
  return {
    ...progress,
    ...{ entry: plan.entry * scale, stop: plan.stop * scale, target: plan.target * scale },
    ...{ fill: fill * scale, price: price * scale, dividends: dividends * scale, shares: shares / scale },
    isShort: side < 0,
    isLive: state === "waiting" || state === "open",
    currency: currencyOf(unit),
    profit: inWholes(shares * gain, unit),
    multiple: gain / Math.abs(plan.entry - plan.stop),
    atRisk: inWholes(shares * Math.max(side * (fill - plan.stop), 0), unit),
    unseen: state === "closed" ? [] : missingDays(prices, dayNumber(plan.from), day),
  };
}
