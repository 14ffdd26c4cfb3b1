import { expect, test } from "vitest";
import { securityFrom } from "../../../web/src/prices/security";
import { featureSeries } from "../../../web/src/forecasts/featureColumns";
import { joinPrices } from "../../../web/src/prices/joining";
import type { Prices } from "../../../web/src/prices/prices";

function pricesWith(columns: Record<string, number[]>, firstDay = 19_000): Prices {
  const days = Int32Array.from(Object.values(columns)[0], (_, row) => firstDay + row);
  const close = Float64Array.from(days, (day) => 100 + Math.sin(day));
  const entries = Object.entries(columns).map(([name, values]) => [name, Float64Array.from(values)]);
  const about = { symbol: "DEMO", security: securityFrom(), source: "", repairs: [] };
  const bars = { open: close, high: close, low: close, close, adjClose: close, volume: close };
  return { ...about, ...bars, days, otherColumns: Object.fromEntries(entries) };
}

test("a column is found in any case, with no lag and no later row", () => {
  const [series] = featureSeries(pricesWith({ RSI: [NaN, 1, 2, 3] }), ["rsi"], 2);
  expect([series.lag, [...series.value], [...series.days]]).toEqual([0, [1, 2], [19_001, 19_002]]);
});

test("a value holds for no longer than the column's own gaps", () => {
  const prices = pricesWith({ daily: [1, 2, 3, 4, NaN, NaN], sparse: [1, NaN, NaN, 4, NaN, NaN] });
  expect(featureSeries(prices, ["sparse"], 5)).toHaveLength(1);
  expect(() => featureSeries(prices, ["daily"], 4)).toThrow("needs a column daily");
  expect(() => featureSeries(prices, ["absent"], 4)).toThrow("needs a column absent");
});

test("a newer file adds its rows and its columns", () => {
  const newer = pricesWith({ rsi: [2, 3, 4, 5], mood: [7, 7, 7, 7] }, 19_001);
  const { otherColumns } = joinPrices(pricesWith({ rsi: [1, 2, 3, 4] }), newer, "as-is").prices;
  expect(otherColumns).toEqual({
    rsi: Float64Array.of(1, 2, 3, 4, 5),
    mood: Float64Array.of(NaN, 7, 7, 7, 7),
  });
});
