import { expect, test } from "vitest";
import { type PlanOutcome, planOutcome } from "../../../web/src/store/planOutcome";
import type { SavedPlan } from "../../../web/src/store/plans";
import { dayNumber, isoDate } from "../../../web/src/prices/calendars";
import type { Prices } from "../../../web/src/prices/prices";
import { securityFrom } from "../../../web/src/prices/security";

const FIRST = dayNumber("2024-03-04");
const long = { symbol: "A", entry: 100, stop: 95, target: 110, from: "2024-03-04", until: "2024-03-07" };
const short = { ...long, stop: 105, target: 90 };
const fromSpot = { ...long, entry: 105, close: 100, stop: 102 };

function pricesOf(
  close: number[],
  others: Partial<Record<"open" | "low" | "high" | "adjClose", number[]>> = {},
) {
  const { low = close.map(() => NaN), high = low, open = close.map(() => NaN), adjClose = close } = others;
  const days = Int32Array.from(close, (_, row) => FIRST + row);
  return { days, security: securityFrom(), open, close, low, high, adjClose } as unknown as Prices;
}

test.each([
  ["no new price", long, pricesOf([100]), "open", 0],
  ["a low on the plan's own day", long, pricesOf([100, 101], { low: [90, 99], high: [101, 102] }), "open", 1],
  [
    "a low at the stop",
    long,
    pricesOf([100, 99, 120], { low: [99, 95, 99], high: [101, 101, 120] }),
    "stop",
    1,
  ],
  ["closes alone", long, pricesOf([100, 99, 111]), "target", 2],
  ["a day that spans both", long, pricesOf([100, 99], { low: [99, 94], high: [101, 111] }), "both", 1],
  ["a short", short, pricesOf([100, 94, 106]), "stop", 2],
  ["a long from a price above the close", fromSpot, pricesOf([100, 105, 101]), "stop", 2],
  [
    "a low on the way up to the entry",
    fromSpot,
    pricesOf([100, 106], { open: [100, 101], low: [99, 100], high: [101, 107] }),
    "open",
    1,
  ],
  [
    "a low after opening above the stop",
    fromSpot,
    pricesOf([100, 106], { open: [100, 105], low: [99, 101], high: [101, 107] }),
    "stop",
    1,
  ],
  ["a fall back by the close of the entry's day", fromSpot, pricesOf([100, 101]), "stop", 1],
  ["a touch after its date", long, pricesOf([100, 101, 102, 101, 80]), "ended", 3],
  ["a dividend", long, pricesOf([100, 94.5], { adjClose: [98, 94.5] }), "stop", 1],
])("%s", (_, plan, prices, state, row) => {
  expect(planOutcome(plan, prices)).toMatchObject({ state, day: FIRST + row });
});

test("a price now that is far from the close is taken for no split, and hides none", () => {
  const plan = { ...long, entry: 130, close: 100, stop: 120, target: 140 };
  expect(planOutcome(plan, pricesOf([100, 131]))).toMatchObject({ state: "open", stop: 120 });
  expect(planOutcome(plan, pricesOf([50, 65]))).toMatchObject({ state: "open", stop: 60 });
});

test("a split sets off no stop, whether or not the source restates its closes", () => {
  for (const prices of [pricesOf([100, 51], { adjClose: [50, 51] }), pricesOf([50, 51])])
    expect(planOutcome(long, prices)).toMatchObject({ state: "open", stop: 47.5, target: 55 });
});

test.each([
  ["XNYS", ["2024-03-27", "2024-03-28", "2024-04-01"], []],
  ["XNYS", ["2024-03-27", "2024-04-01"], ["2024-03-28"]],
  ["XNYS", ["2024-04-01", "2024-04-02"], ["2024-03-28"]],
  ["", ["2024-03-27", "2024-04-01"], []],
  ["", ["2024-03-27", "2024-04-02"], ["2024-03-28", "2024-03-29", "2024-04-01"]],
])("on the exchange '%s', rows of %j leave %j unseen", (exchange, dates, unseen) => {
  const days = Int32Array.from(dates, dayNumber);
  const prices = { ...pricesOf(dates.map(() => 100)), days, security: securityFrom({ exchange }) };
  const outcome = planOutcome({ ...long, from: "2024-03-27", until: "2024-05-01" }, prices);
  expect(outcome.unseen.map(isoDate)).toEqual(unseen);
});

/** From rows of open, high, low and close, after a close of 100. */
function barsOf(...rows: number[][]): Prices {
  const [open, high, low, close] = [0, 1, 2, 3].map((at) => [100, ...rows.map((row) => row[at])]);
  return pricesOf(close, { open, high, low });
}

const sized = { ...long, shares: 10 };
const breakout = { ...sized, start: 100, entry: 104, stop: 99, target: 114 };
const dip = { ...sized, start: 100, entry: 96, stop: 92, target: 99 };
const quiet = [100, 101, 99.5, 100];

// prettier-ignore
test.each<[string, SavedPlan, number[][], Partial<PlanOutcome>]>([
  ["a stop", sized, [[99, 99, 94, 96]], { state: "stop", price: 95, profit: -50, multiple: -1 }],
  ["a gap past the stop", sized, [[90, 111, 89, 96]], { state: "stop", price: 90, profit: -100, multiple: -2 }],
  ["a gap past the target", sized, [[112, 112, 94, 96]], { state: "target", profit: 120, multiple: 2.4 }],
  ["a day that touches both", sized, [[100, 111, 94, 105]], { state: "both", profit: -50 }],
  ["a short's gap", { ...short, shares: 10 }, [[107, 108, 106, 107]], { state: "stop", profit: -70, multiple: -1.4 }],
  ["a gap with no open", sized, [[NaN, 92, 88, 90]], { state: "stop", price: 92 }],
  ["closes alone", sized, [[NaN, NaN, NaN, 93]], { state: "stop", price: 93 }],
  ["its date", sized, [quiet, quiet, [100, 103, 99, 102], [80, 80, 80, 80]], { state: "ended", profit: 20 }],
  ["an open plan", sized, [[100, 103, 99, 102]], { state: "open", profit: 20, atRisk: 50, isLive: true }],
  ["a typed fill", { ...sized, fill: 101 }, [[99, 99, 94, 96]], { profit: -60, multiple: -1.2, atRisk: 60 }],
  ["no size", long, [[99, 99, 94, 96]], { profit: NaN, multiple: -1 }],
  ["pence", { ...sized, unit: "GBp" }, [[99, 99, 94, 96]], { profit: -0.5, atRisk: 0.5, currency: "GBP" }],
  ["a 32-bit low", { ...sized, stop: 95.3 }, [[99, 99, Math.fround(95.3), 96]], { state: "stop" }],
  ["a stop before the entry", breakout, [[100, 101, 90, 95]], { state: "waiting", profit: NaN, atRisk: 50 }],
  ["an entry never reached", breakout, [quiet, quiet, quiet], { state: "missed", multiple: NaN, isLive: false }],
  ["an entry", breakout, [quiet, [101, 106, 100, 105]], { state: "open", opened: FIRST + 2, fill: 104, profit: 10 }],
  ["a gap past the entry", breakout, [[106, 107, 105, 107]], { state: "open", fill: 106, profit: 10, atRisk: 70 }],
  ["a gap past the entry, then the stop", breakout, [[106, 107, 98, 103]], { state: "stop", multiple: -1.4 }],
  ["a gap past the entry and the target", breakout, [[115, 116, 98, 99]], { state: "target", profit: 0 }],
  ["a low that may precede the entry", breakout, [[100, 106, 98, 105]], { state: "open", unclear: FIRST + 1 }],
  ["a close back under the stop", breakout, [[100, 106, 98, 98]], { state: "stop", profit: -50 }],
  ["an entry on the way to the target", breakout, [[100, 115, 100, 110]], { state: "target", profit: 100 }],
  ["a dip, from above its target", dip, [[100, 100, 95, 97]], { state: "open", fill: 96 }],
  ["a dip on the way to the stop", dip, [[100, 100, 91, 97]], { state: "stop", profit: -40 }],
  ["a gap past a dip and its stop", dip, [[90, 97, 89, 97]], { state: "stop", fill: 90, profit: 0 }],
  ["an entry passed before the price now", { ...dip, start: 98, close: 100 }, [[95, 99, 95, 98]], { state: "waiting" }],
  ["an exit by hand after its stop", { ...sized, exit: { date: "2024-03-06", price: 93 } }, [[99, 99, 94, 96]],
    { state: "closed", day: FIRST + 2, profit: -70 }],
  ["an exit by hand with no new prices", { ...breakout, exit: { date: "2024-03-05", price: 108 } }, [],
    { state: "closed", profit: 40, multiple: 0.8 }],
])("the result of %s", (_, plan, rows, expected) => {
  expect(planOutcome(plan, barsOf(...rows))).toMatchObject(expected);
});

test("a long receives the dividends while it is open, and a short pays them", () => {
  const dividends = ["2024-03-04", "2024-03-05", "2024-03-07", "2024-03-08"].map((date) => ({
    date,
    amount: 1,
  }));
  const prices = {
    ...barsOf([100, 105, 99.5, 104], quiet, quiet, quiet),
    security: securityFrom({ dividends }),
  };
  expect(planOutcome(sized, prices).profit).toBe(20);
  expect(planOutcome({ ...short, stop: 106, shares: 10 }, prices).profit).toBe(-20);
  expect(planOutcome(breakout, prices)).toMatchObject({ dividends: 1, profit: -30 });
});

test("a split changes the shares and no money", () => {
  for (const prices of [pricesOf([100, 51], { adjClose: [50, 51] }), pricesOf([50, 51])]) {
    expect(planOutcome(sized, prices)).toMatchObject({ shares: 20, entry: 50, profit: 20, atRisk: 50 });
    expect(planOutcome(breakout, prices)).toMatchObject({ state: "waiting", entry: 52 });
  }
});
