import "@tensorflow/tfjs-backend-cpu";
import { memory } from "@tensorflow/tfjs-core";
import { randomLcg, randomNormal } from "d3-random";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { securityFrom } from "../../../../web/src/prices/security";
import type { Prices } from "../../../../web/src/prices/prices";
import { descend, isSound } from "../../../../web/src/features/lab/descent";
import { COLUMNS, examplesOf, INPUTS, type Specification } from "../../../../web/src/regression/examples";
import { formulaOf, leastSquares, predict, scalingOf, scoresOf } from "../../../../web/src/regression/line";
import { batchOf, DEFAULTS } from "../../../../web/src/features/lab/training";

vi.hoisted(() => vi.stubGlobal("location", { search: "" }));

const CLOSE_ON_OPEN: Specification = { target: "close", inputs: ["open"], split: "time" };

function madeUp(rows: number, level = 100, seed = 0.5): Prices {
  const normal = randomNormal.source(randomLcg(seed))(0, 0.015);
  const [open, high, low, close, volume] = COLUMNS.map(() => new Float64Array(rows));
  for (let row = 0; row < rows; row++) {
    open[row] = (close[row - 1] ?? level) * Math.exp(normal() / 3);
    close[row] = open[row] * Math.exp(normal());
    high[row] = Math.max(open[row], close[row]) * Math.exp(Math.abs(normal()));
    low[row] = Math.min(open[row], close[row]) / Math.exp(Math.abs(normal()));
    volume[row] = 1e7 * Math.exp(20 * normal());
  }
  const about = { symbol: "DEMO", security: securityFrom(), source: "", repairs: [] };
  const days = Int32Array.from(close.keys());
  return { ...about, days, open, high, low, close, adjClose: close.slice(), volume };
}

function trained(prices: Prices, question: Specification) {
  const examples = examplesOf(prices, question);
  const scaling = scalingOf(examples.train);
  const batch = batchOf(examples.train, scaling);
  const descent = descend(batch, batchOf(examples.test, scaling), DEFAULTS.rate);
  const last = Array.from({ length: DEFAULTS.epochs + 1 }, descent.next)[DEFAULTS.epochs];
  descent.dispose();
  return { ...examples, batch, last, line: { scaling, weights: last.weights } };
}

test("the defaults reach least squares on any columns at any price level, and leave no tensor", () => {
  const before = memory().numTensors;
  const questions = fc
    .record({
      target: fc.constantFrom(...COLUMNS),
      inputs: fc.shuffledSubarray(INPUTS, { minLength: 2 }),
      split: fc.constantFrom("time", "shuffled"),
    })
    .map((asked) => ({ ...asked, inputs: asked.inputs.filter((input) => input !== asked.target) }));
  fc.assert(
    fc.property(questions, fc.integer({ min: -10, max: 6 }), (question, power) => {
      const { line, train, test } = trained(madeUp(200, 10 ** power), question);
      const scores = scoresOf(line, train, test);
      expect(Math.abs(scores.error / scores.leastSquares - 1)).toBeLessThan(0.001);
    }),
    { seed: 1, numRuns: 25 },
  );
  expect(memory().numTensors).toBe(before);
});

test("least squares finds a planted formula, even beside a copy of an input", () => {
  const prices = madeUp(100);
  prices.close = prices.open.map((open, row) => 3 + 0.25 * open + 0.5 * prices.high[row]);
  prices.low = prices.open;
  const { train } = examplesOf(prices, { ...CLOSE_ON_OPEN, inputs: ["open", "high", "low"] });
  const { slopes, intercept } = formulaOf(leastSquares(train));

  expect([...slopes, intercept]).toEqual([0.25, 0.5, 0, 3].map((value) => expect.closeTo(value, 6)));
});

test("changing the test days changes neither the scaling nor the line", () => {
  const [prices, changed] = [madeUp(100), madeUp(100)];
  for (const column of [changed.open, changed.close]) column.fill(1e4, 80);

  expect(trained(changed, CLOSE_ON_OPEN).line).toEqual(trained(prices, CLOSE_ON_OPEN).line);
});

test("a shuffled half shares no day with the other", () => {
  const { train, test } = examplesOf(madeUp(100), { ...CLOSE_ON_OPEN, split: "shuffled" });

  expect([train.length, new Set([...train, ...test].map(({ day }) => day)).size]).toEqual([50, 100]);
  expect(Math.min(...test.map(({ day }) => day))).toBeLessThan(10);
});

test("the guess to beat is the latest price known, whatever the order of the inputs", () => {
  const prices = madeUp(100);
  const naive = (...inputs: Specification["inputs"]) =>
    examplesOf(prices, { ...CLOSE_ON_OPEN, inputs }).train[0].naive;

  expect([naive("close-1", "open"), naive("high-1")]).toEqual([prices.open[1], prices.close[0]]);
});

test("a split is not taken for a crash", () => {
  const prices = madeUp(100);
  prices.close = prices.adjClose.map((close, row) => (row < 50 ? 10 * close : close));
  const { train } = examplesOf(prices, { ...CLOSE_ON_OPEN, inputs: ["close-1"] });

  expect(Math.max(...train.map(({ inputs, target }) => inputs[0] / target))).toBeLessThan(1.1);
});

test("a price that never moves is predicted to stay", () => {
  const prices = madeUp(50);
  for (const column of [prices.open, prices.close]) column.fill(7.1);

  expect(predict(trained(prices, CLOSE_ON_OPEN).line, [7.1])).toBe(7.1);
});

test("a loss that plain arithmetic doesn't bear out is noticed", () => {
  const { batch, last } = trained(madeUp(100), CLOSE_ON_OPEN);

  expect(isSound(batch, last)).toBe(true);
  for (const trainLoss of [0, NaN, 1.01 * last.trainLoss])
    expect(isSound(batch, { ...last, trainLoss })).toBe(false);
});

test("too few days with the columns get a message that names them", () => {
  const prices = madeUp(100);
  prices.open.fill(NaN, 5);

  expect(() => examplesOf(prices, CLOSE_ON_OPEN)).toThrow(
    "needs 20 days with close and open, and DEMO has 5",
  );
});
