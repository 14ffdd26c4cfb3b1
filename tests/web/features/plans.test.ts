import { randomLcg, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { type Booked, oddsRecordOf, tiesOf, totalsOf } from "../../../web/src/features/plans/book";
import { plansTable } from "../../../web/src/features/plans/plansCsv";
import { dayNumber, isoDate } from "../../../web/src/prices/calendars";
import type { Prices } from "../../../web/src/prices/prices";
import { securityFrom } from "../../../web/src/prices/security";
import type { Listing } from "../../../web/src/store/listing";
import { planOutcome } from "../../../web/src/store/planOutcome";
import type { SavedPlan } from "../../../web/src/store/plans";
import { csvOf } from "../../../web/src/ui/download";
import { planParams } from "../../../web/src/widgets/plans/planParams";

const FROM = dayNumber("2024-03-04");
const PLAN = {
  symbol: "",
  entry: 100,
  stop: 95,
  target: 110,
  from: isoDate(FROM),
  until: isoDate(FROM + 3),
  shares: 10,
};

/** The close at `origin` is that of the plan's day. */
function pricesOf(close: number[], currency = "USD", origin = 0): Prices {
  const [days, none] = [Int32Array.from(close, (_, row) => FROM - origin + row), close.map(() => NaN)];
  const security = securityFrom({ currency, exchange: "24/7" });
  return { days, security, close, adjClose: close, open: none, high: none, low: none } as unknown as Prices;
}

function booked(symbol: string, prices: Prices, changes: Partial<SavedPlan> = {}): Booked {
  const plan = { ...PLAN, ...changes };
  return { listing: { symbol } as Listing, prices, plan, outcome: planOutcome(plan, prices) };
}

test("risk is totalled in each whole currency, with what is not yet entered, and without plans of no size", () => {
  const plans = [
    booked("A", pricesOf([100])),
    booked("A", pricesOf([100]), { start: 100, entry: 103 }),
    booked("A", pricesOf([100]), { shares: undefined }),
    booked("B", pricesOf([100], "GBp"), { shares: 1000 }),
    booked("C", pricesOf([100], "GBP"), { stop: 102, target: 90 }),
  ];
  expect(totalsOf(plans, "atRisk")).toEqual([
    { currency: "USD", total: 130, waiting: 80 },
    { currency: "GBP", total: 70, waiting: 0 },
  ]);
});

test("plans move together by their symbols' correlation and their sides", () => {
  const random = randomNormal.source(randomLcg(1))(0, 0.01);
  const shared = Array.from({ length: 400 }, random);
  function walk(loading: number) {
    let level = 0;
    const levels = shared.map((move) => (level += loading * move + Math.sqrt(1 - loading ** 2) * random()));
    return pricesOf(
      levels.map((each) => 100 * Math.exp(each - level)),
      "USD",
      shared.length - 1,
    );
  }
  const [a, b, alone] = [1, 0.8, 0].map(walk);
  const short = { stop: 105, target: 90 };
  const plans = [
    booked("A", a),
    booked("B", b),
    booked("B", b, short),
    booked("C", alone),
    booked("NEW", pricesOf([100])),
  ];
  const near = (symbol: string, correlation: number) => ({
    symbol,
    correlation: expect.closeTo(correlation, 1),
  });
  expect(tiesOf(plans)).toEqual([
    [near("B", 0.8), near("B", -0.8)],
    [near("B", -1), near("A", 0.8)],
    [near("B", -1), near("A", -0.8)],
    [],
    [],
  ]);
});

test("stated odds are set beside the plans whose date has passed, as if left to run", () => {
  const odds = { entry: 1, stop: 0.5, target: 0.25 };
  const plans = [
    booked("early", pricesOf([100, 90]), { odds }),
    booked("stopped", pricesOf([100, 90, 90, 90]), { odds }),
    booked("sold", pricesOf([100, 101, 111, 90]), { odds, exit: { date: isoDate(FROM + 1), price: 101 } }),
    booked("missed", pricesOf([100, 90, 90, 90]), { odds, start: 100, entry: 103 }),
    booked("from 2.0", pricesOf([100, 90, 90, 90])),
  ];
  expect(oddsRecordOf(plans)).toEqual({
    count: 2,
    stops: 1,
    targets: 1,
    expectedStops: 1,
    expectedTargets: 0.5,
  });
});

test("a plan reopens on today's prices while it lives, and on its own day once it is over", () => {
  const waiting = { ...PLAN, start: 100, entry: 104 };
  const levels = { ask: "trade", stop: 95, target: 110, until: PLAN.until };
  expect(planParams(waiting, pricesOf([100, 101]))).toEqual({ ...levels, entry: 104 });
  expect(planParams(waiting, pricesOf([100, 105]))).toEqual(levels);
  expect(planParams(waiting, pricesOf([100, 105, 90]))).toEqual({ ...levels, entry: 104, asof: PLAN.from });
  expect(planParams(waiting, pricesOf([50, 51]))).toMatchObject({ entry: 52, stop: 47.5 });
});

test("the export has each result, and a symbol stays text", async () => {
  const text = await csvOf(plansTable([booked("=1+1", pricesOf([100, 92]))])).text();
  const [header, row] = text.split("\n").map((line) => line.split(","));
  expect(Object.fromEntries(header.map((name, at) => [name, row[at]]))).toMatchObject({
    ...{ symbol: "'=1+1", state: "stop", closed: "2024-03-05", close_price: "92" },
    ...{ profit: "-80", r_multiple: "-1.6", at_risk: "", p_entry: "" },
  });
});
