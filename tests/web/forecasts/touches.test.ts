import { expect, test } from "vitest";
import { dailyQuantiles } from "../../../web/src/forecasts/dailyQuantiles";
import { closeBeyondOdds, priceTouched, touchOdds } from "../../../web/src/forecasts/touches";
import { planTrade } from "../../../web/src/forecasts/trades";
import cases from "../../cases/touches.json";

const near = (value: number): unknown => expect.closeTo(value, 5);

test.each(cases.forecasts)("the cases shared with Python hold: $name", ({ trade, horizon, ...each }) => {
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
  const daily = dailyQuantiles(quantiles, { open, high, low, close, adjClose });
  const prices = [trade.stop, trade.target];

  expect(prices.map((price) => touchOdds(daily, price, horizon))).toEqual(each.touch.map(near));
  expect(prices.map((price) => closeBeyondOdds(daily, price, horizon))).toEqual(each.closeBeyond.map(near));
  expect((["below", "above"] as const).map((side) => priceTouched(daily, 0.1, side, horizon))).toEqual(
    each.oneInTen.map(near),
  );
  expect(planTrade(daily, { ...trade, shares: each.plan.shares }, horizon)).toMatchObject(
    Object.fromEntries(Object.entries(each.plan).map(([name, value]) => [name, near(value)])),
  );
  const { entry, ...waiting } = each.waiting;
  expect(planTrade(daily, { ...trade, entry, shares: 1 }, horizon)).toMatchObject(
    Object.fromEntries(Object.entries(waiting).map(([name, value]) => [name, near(value)])),
  );
});
