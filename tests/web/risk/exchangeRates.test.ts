import { expect, test } from "vitest";
import { rateOf } from "../../../web/src/risk/currencies";
import { exchangeRateOf, pairIn } from "../../../web/src/risk/exchangeRates";
import { returnAtZ } from "../../../web/src/forecasts/distribution";
import { asset, noise } from "./madeUp";

const [pound, yen] = [asset(noise(1)), asset(noise(2))];
const series = new Map([
  ["GBP/USD", pound],
  ["USD/JPY", yen],
]);
const last = pound.days[299];
const typed = new Map([["GBP/USD", 1.25]]);
const yearly = (...given: Parameters<typeof exchangeRateOf>) =>
  returnAtZ(exchangeRateOf(...given)?.asset.forecast.values ?? [], 1) * Math.sqrt(252);

test("a rate is known by any of its usual names, and no share is one", () => {
  expect(["EURUSD=X", "eur/usd", "EURUSD", "EUR_USD"].map(pairIn)).toEqual(Array(4).fill(["EUR", "USD"]));
  expect(["JPY=X", "NOK", "BTC-USD", "GOOGLE"].map(pairIn)).toEqual([
    ["USD", "JPY"],
    undefined,
    undefined,
    undefined,
  ]);
});

test("typed rates serve either way round, two fix a third, and none is assumed", () => {
  const rates = new Map([...typed, ["USD/HKD", 8]]);
  expect(["USD", "HKD", "EUR"].map((from) => rateOf(from, "GBP", rates))).toEqual([0.8, 0.1, undefined]);
  expect(exchangeRateOf("EUR", "USD", last, series, typed)).toBeUndefined();
});

test("series are crossed on the holdings' day, and see nothing after it", () => {
  const day = pound.days[200];
  expect(exchangeRateOf("GBP", "JPY", day, series, typed)).toMatchObject({
    day,
    rate: expect.closeTo(pound.adjClose[200] * yen.adjClose[200]),
    legs: [
      { to: "USD", rate: pound.adjClose[200] },
      { to: "JPY", rate: yen.adjClose[200] },
    ],
  });
  const cut = new Map([["GBP/USD", asset(noise(1, 201))]]);
  expect(yearly("GBP", "USD", day, series, typed)).toBe(yearly("GBP", "USD", day, cut, typed));
  expect(yearly("USD", "GBP", last, series, typed)).toBeCloseTo(0.01 * Math.sqrt(252), 1);
});

test("a typed rate takes over from an old series, which still gives the risk", () => {
  expect(exchangeRateOf("GBP", "USD", last + 30, series, typed)).toMatchObject({
    rate: 1.25,
    day: undefined,
    assumedVolatility: undefined,
  });
  expect(exchangeRateOf("GBP", "USD", last + 30, series, new Map())).toMatchObject({
    rate: pound.adjClose[299],
    day: last,
  });
  expect(exchangeRateOf("GBP", "USD", last + 300, series, new Map())).toBeUndefined();
});

test("a rate with no series still has a risk, which is small for a peg", () => {
  expect(yearly("GBP", "USD", last, new Map(), typed)).toBeCloseTo(0.1);
  expect(yearly("HKD", "USD", last, new Map(), new Map([["USD/HKD", 7.8]]))).toBeCloseTo(0.01);
});
