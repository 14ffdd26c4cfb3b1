import contract from "@spec/contract.json";
import { expect, test } from "vitest";
import { PRESETS, presetLegs } from "../../../web/src/features/options/presets";
import { afterTap } from "../../../web/src/features/options/drafts";
import { type Leg, legAsText, problemWith } from "../../../web/src/forecasts/answers/legs";
import type { Contract } from "../../../web/src/prices/chain";

const quantilesOf = (deviation: number) => contract.normalScores.map((score) => score * deviation);
const quote = (kind: Contract["kind"], strike: number): Contract => ({
  ...{ kind, strike, bid: 1, ask: 1.1 },
  ...{ expiry: 20000, last: NaN, volume: NaN, traded: NaN },
});

test.each([
  [0.00002, 0.9],
  [7.3, 0.2],
  [658.05, 0.004],
  [24_500, 0.04],
])(
  "every preset is a whole position at a price of %d, and a condor's wings are equal",
  (start, deviation) => {
    const basis = { start, quantiles: quantilesOf(deviation), multiplier: 100 };
    const legs = Object.keys(PRESETS).flatMap((name) => presetLegs(name, basis));
    expect(legs.filter((leg) => problemWith(leg, start))).toEqual([]);
    const [a, b, c, d] = presetLegs("Iron condor", basis).map(({ strike }) => strike);
    expect([a < b, b < start, start < c]).toEqual([true, true, true]);
    expect((d - c) / (b - a)).toBeCloseTo(1);
  },
);

test("a preset takes different strikes from a chain whose strikes are far apart", () => {
  const contracts = [80, 90, 100, 110, 120].flatMap((strike) => [
    quote("call", strike),
    quote("put", strike),
  ]);
  const legs = presetLegs("Iron condor", {
    start: 101,
    quantiles: quantilesOf(0.01),
    multiplier: 100,
    contracts,
  });
  expect(legs.map(({ strike }) => strike)).toEqual([80, 90, 110, 120]);
});

test("a preset passes over a contract that nobody bids for", () => {
  const contracts = [quote("put", 90), { ...quote("put", 95), bid: 0 }, quote("put", 100)];
  const basis = { start: 100, quantiles: quantilesOf(0.08), multiplier: 100, contracts };
  expect(presetLegs("Cash-secured put", basis).map(legAsText)).toEqual(["sell 1 put 90"]);
});

test("a tap sells at the bid, buys at the ask, takes its own leg away, and stops at six", () => {
  const tapped = (...taps: [strike: number, side: number][]) =>
    taps
      .reduce((legs: Leg[], [strike, side]) => afterTap(legs, quote("put", strike), side), [])
      .map(legAsText);
  expect(tapped([95, -1], [90, 1])).toEqual(["sell 1 put 95 @ 1", "buy 1 put 90 @ 1.1"]);
  expect(tapped([95, -1], [95, 1])).toEqual(["buy 1 put 95 @ 1.1"]);
  expect(tapped([95, -1], [95, -1])).toEqual([]);
  expect(tapped(...[1, 2, 3, 4, 5, 6, 7].map((step): [number, number] => [90 + step, 1]))).toHaveLength(6);
});
