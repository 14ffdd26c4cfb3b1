import fc from "fast-check";
import { expect, test } from "vitest";
import { currencyAsset } from "../../../web/src/risk/exchangeRates";
import { closeOn } from "../../../web/src/risk/series";
import { CRASHES, marketFall, ownDays, replay, worstStretch } from "../../../web/src/risk/crashes";
import { carriedOn } from "../../../web/src/risk/market";
import { pastOf } from "../../../web/src/risk/past";
import { dayNumber } from "../../../web/src/prices/calendars";
import { asset, noise, positionsOf, shipped, together, weekdays } from "./madeUp";
import { countBelow } from "../../../web/src/support/sorted";

const market = shipped("market/sp500");
const [crisis, covid] = CRASHES;
const MONDAY_IN_2023 = dayNumber("2023-06-05");

/** `times` the market's log returns, on the days that `isKept`. */
function geared(times: number, isKept: (day: number) => boolean) {
  const adjClose = market.adjClose
    .filter((_, row) => isKept(market.days[row]))
    .map((close) => close ** times);
  return { ...market, days: market.days.filter(isKept), adjClose };
}

test("the shipped market has each crash, and the samples need no stand-in", () => {
  const past = pastOf([market, shipped("samples/JPM")], market);
  const replays = CRASHES.map((crash) => replay(past, positionsOf(100, 100), crash));
  expect(replays.map(({ parts }) => parts[0].change.toFixed(1))).toEqual(["-56.8", "-33.9", "-25.4"]);
  expect(replays.flatMap(({ parts }) => parts.filter(({ standIn }) => standIn))).toEqual([]);
  expect(worstStretch(past, positionsOf(100))).toEqual({ start: crisis.start, end: crisis.end });
});

test.each([
  ["begins later", (day: number) => day > dayNumber("2015-01-01"), {}],
  ["begins during it", (day: number) => day >= dayNumber("2008-06-02"), { until: dayNumber("2008-06-02") }],
  [
    "has a hole there",
    (day: number) => day < dayNumber("2008-01-01") || day > dayNumber("2010-01-01"),
    { after: dayNumber("2007-12-31") },
  ],
])("a holding whose history %s follows the market in 2008, and says so", (_, isKept, part) => {
  for (const times of [2, -1]) {
    const past = pastOf([geared(times, isKept)], market);
    const [{ change, standIn }] = replay(past, positionsOf(100), crisis).parts;
    expect(change).toBeCloseTo(
      100 * ((closeOn(market, crisis.end) / closeOn(market, crisis.start)) ** times - 1),
      5,
    );
    expect(standIn).toEqual({ times: expect.closeTo(times, 6), ...part });
    expect(replay(past, positionsOf(100), covid).parts[0].standIn).toBeUndefined();
    expect(marketFall(past, positionsOf(100), 0.2).change).toBeCloseTo(100 * (0.8 ** times - 1), 5);
  }
});

test("a young holding is never flat, though it never met the market or never followed it", () => {
  const unmet = asset(
    noise(1).map((shock) => 3 * shock),
    { days: weekdays(300, 0, MONDAY_IN_2023) },
  );
  const { parts } = replay(pastOf([unmet, asset(noise(2))], market), positionsOf(100, 100), crisis);
  expect(parts[0].change).toBeLessThan(-70);
  expect(parts[1].change).toBeLessThan(-5);
});

test("a later history of the market carries the shipped one on", () => {
  const end = market.days.at(-1) ?? NaN;
  const fund = {
    security: { exchange: "XNYS" },
    days: Int32Array.of(end - 1, end, end + 1),
    adjClose: Float64Array.of(9, 10, 11),
  };
  expect(closeOn(carriedOn(market, fund), end + 1) / closeOn(market, end)).toBeCloseTo(1.1);
});

test("a currency's moves count in a crash, and their lack is told", () => {
  const rates = [geared(-1, () => true), geared(1, (day) => day > covid.end)].map((one) =>
    currencyAsset(one, 0.01),
  );
  const positions = [
    { value: 100, priceAsset: 0, rateAsset: 1 },
    { value: 100, rateAsset: 2 },
    { value: 100 },
  ];
  expect(replay(pastOf([market, ...rates], market), positions, covid).parts).toMatchObject([
    { change: expect.closeTo(0), lacksRates: false },
    { change: 0, lacksRates: true },
    { change: 0, lacksRates: false },
  ]);
});

test("the worst stretch is as bad as any that trying every pair of days finds, to a twentieth", () => {
  const property = fc.property(
    fc.array(fc.integer({ min: -300, max: 1000 }).filter(Boolean), { minLength: 1, maxLength: 4 }),
    fc.nat(9),
    (values, tenths) => {
      const assets = together(values.length, tenths / 10, 500).map((own) => asset(own));
      let least = 0;
      for (let start = 0; start < 500; start++)
        for (let end = start; end < 500; end++)
          least = Math.min(
            least,
            values.reduce(
              (total, value, i) => total + value * (assets[i].adjClose[end] / assets[i].adjClose[start] - 1),
              0,
            ),
          );
      const [past, positions] = [pastOf(assets, market), positionsOf(...values)];
      const stretch = worstStretch(past, positions) ?? covid;
      expect(countBelow(assets[0].days, stretch.start + 1)).toBeGreaterThan(0);
      expect(replay(past, positions, stretch).change / least).toBeCloseTo(1, 1);
    },
  );
  fc.assert(property, { seed: 2, numRuns: 12 });
}, 60_000);

test("selling some of a young holding is judged on the same years as keeping it", () => {
  const young = geared(1, (day) => day > covid.end + 180);
  const past = pastOf([shipped("samples/JPM"), young], market);
  const [before, after] = [positionsOf(100, 120), positionsOf(100, 60)];
  const lossOf = (positions: typeof before, searched = ownDays(past, positions)) =>
    -replay(past, positions, worstStretch(past, positions, searched) ?? covid).change;
  expect(lossOf(after)).toBeGreaterThan(lossOf(before));
  expect(lossOf(after, ownDays(past, before))).toBeLessThan(lossOf(before));
});
