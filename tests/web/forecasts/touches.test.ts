import { expect, test } from "vitest";
import {
  expectedMove,
  fairPremium,
  impliedVolatility,
  type Option,
  premiumAt,
  yearlyVolatility,
  yearsBetween,
} from "../../../web/src/forecasts/options";
import { pathsOf } from "../../../web/src/forecasts/paths";
import { closeBeyondOdds, priceTouched, touchOdds } from "../../../web/src/forecasts/touches";
import { planTrade, tradeProblem } from "../../../web/src/forecasts/trades";
import cases from "../../cases/touches.json";

const near = (value: number): unknown => expect.closeTo(value, 5);

test.each(cases.paths)("the cases shared with Python hold: $name", ({ trade, horizon, ...each }) => {
  const [open, high, low, close, adjClose] = each.bars[0].map((_, column) =>
    Float64Array.from(each.bars, (bar) => bar[column] ?? NaN),
  );
  let variance = 0;
  const quantiles = each.spreads
    .flatMap(([days, spread]) => Array<number>(days).fill(spread))
    .map((spread, day) => {
      variance += spread ** 2;
      return cases.shape.map((score) => each.drift * (day + 1) + Math.sqrt(variance) * score);
    });
  const paths = pathsOf(quantiles, { open, high, low, close, adjClose });
  const prices = [trade.stop, trade.target];

  expect(prices.map((price) => touchOdds(paths, price, horizon))).toEqual(each.touch.map(near));
  expect(prices.map((price) => closeBeyondOdds(paths, price, horizon))).toEqual(each.closeBeyond.map(near));
  expect((["below", "above"] as const).map((side) => priceTouched(paths, 0.1, side, horizon))).toEqual(
    each.oneInTen.map(near),
  );
  expect(planTrade(paths, trade, horizon)).toMatchObject(
    Object.fromEntries(Object.entries(each.plan).map(([name, value]) => [name, near(value)])),
  );
});

test.each(cases.expiry.options)("an option's cases hold: $option.kind at $option.strike", (each) => {
  const option = each.option as Option;
  expect(premiumAt(option, each.volatility) / each.premium).toBeCloseTo(1, 8);
  expect(impliedVolatility(option, each.premium)).toBeCloseTo(each.volatility, 8);
  expect(fairPremium(option, cases.expiry.quantiles) / each.fair).toBeCloseTo(1, 8);
});

test("the yearly volatility is the expected move over a calendar year", () => {
  const { quantiles, move } = cases.expiry;
  expect(expectedMove(quantiles)).toBeCloseTo(move, 8);
  expect(yearlyVolatility(quantiles, yearsBetween(20_000, 20_073))).toBeCloseTo(move * Math.sqrt(5), 8);
});

test.each([0, 9.99, 10, 100, NaN])("no volatility makes a call 10 in the money worth %d", (premium) => {
  expect(impliedVolatility({ kind: "call", strike: 90, close: 100, years: 0.25 }, premium)).toBeNaN();
});

test("a trade needs its stop and its target on opposite sides of the last price", () => {
  expect([tradeProblem(100, 95, 110), tradeProblem(100, 105, 90)]).toEqual([undefined, undefined]);
  expect(tradeProblem(100, 95, 100)).toMatch(/target above/);
  expect(tradeProblem(100, 105, 110)).toMatch(/selling short/);
  expect(tradeProblem(100, 100, 110)).toMatch(/Put the stop/);
  expect(tradeProblem(100, NaN, 110)).toMatch(/above zero/);
});
