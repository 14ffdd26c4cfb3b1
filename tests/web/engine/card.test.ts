import { expect, test } from "vitest";
import walk from "../../../models/walk/card.json";
import { readCard } from "../../../web/src/engine/card";
import first from "../../cases/format-1/home/models/DEMO/gru/1/card.json";

test("a card of format 1 is given its inputs, outputs and horizons", () => {
  const { inputs, outputs, horizons, levels, lags } = readCard(first);
  expect([inputs, outputs, lags]).toEqual([{ bars: [5, 1000] }, { quantiles: [20, 15] }, null]);
  expect([horizons.at(-1), levels.length]).toEqual([20, 15]);
});

test("a newer card is refused as newer", () => {
  expect(() => readCard({ format: 3 })).toThrow("newer tickercast");
});

test.each([
  { horizons: [1, 2] },
  { horizons: walk.horizons.toReversed() },
  { levels: walk.levels.map((level) => 100 * level) },
  { output: "odds" },
  { lags: [0] },
  { inputs: null },
  { format: "two" },
])("a card that contradicts itself is refused: %o", (change) => {
  expect(readCard(walk).horizons.at(-1)).toBe(365);
  expect(() => readCard({ ...walk, ...change })).toThrow("doesn't describe");
});
