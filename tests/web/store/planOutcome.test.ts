import { expect, test } from "vitest";
import { planOutcome } from "../../../web/src/store/planOutcome";
import { dayNumber, isoDate } from "../../../web/src/prices/calendars";
import type { Prices } from "../../../web/src/prices/prices";
import { securityFrom } from "../../../web/src/prices/security";

const FIRST = dayNumber("2024-03-04");
const long = { entry: 100, stop: 95, target: 110, from: "2024-03-04", until: "2024-03-07" };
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
