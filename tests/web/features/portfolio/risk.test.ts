import contract from "@spec/contract.json";
import { randomLcg, randomNormal } from "d3-random";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { band, returnAtChance } from "../../../../web/src/forecasts/distribution";
import { scaleOf, sum } from "../../../../web/src/support/matrices";
import { DRAWS, drawRanks } from "../../../../web/src/features/portfolio/copula";
import { commonDays, commonReturns, overlapping } from "../../../../web/src/features/portfolio/history";
import { changeAt, type Position, simulate } from "../../../../web/src/features/portfolio/risk";

vi.setConfig({ testTimeout: 60_000 });

const SEEDED = { seed: 7, numRuns: 8 };
const MONDAY = 18_001;

const weekdays = (count: number, skipped = 0) =>
  Int32Array.from({ length: count }, (_, i) => MONDAY + i + skipped + 2 * Math.floor((i + skipped) / 5));

const noise = (seed: number, length = 300) => Array.from({ length }, randomNormal.source(randomLcg(seed))());

/** Series that share `correlation` of their variance. */
const together = (count: number, correlation: number, length = 300) =>
  Array.from({ length: count }, (_, i) => {
    const market = noise(1000, length);
    return noise(i + 1, length).map(
      (own, day) => Math.sqrt(correlation) * market[day] + Math.sqrt(1 - correlation) * own,
    );
  });

function position(shocks: number[], value = 1000, more: Partial<Position> = {}, spread = 0.01): Position {
  let level = 0;
  const quantiles = Array.from({ length: contract.defaultHorizon }, (_, day) =>
    contract.normalScores.map((score) => spread * Math.sqrt(day + 1) * score),
  );
  return {
    calendar: "XNYS",
    days: weekdays(shocks.length),
    adjClose: Float64Array.from(shocks, (shock) => 100 * Math.exp((level += 0.01 * shock))),
    value,
    quantiles: Float32Array.from(quantiles.flat()),
    ...more,
  };
}

const oneDay = (positions: Position[]) => simulate(positions).risks[0];
const valueAtRisk = (positions: Position[]) => oneDay(positions).tails[0].valueAtRisk;

const amounts = fc.integer({ min: -1e6, max: 1e6 }).filter(Boolean);
const portfolios = fc
  .tuple(fc.array(amounts, { minLength: 2, maxLength: 5 }), fc.integer({ min: 0, max: 99 }))
  .map(([values, percent]) =>
    together(values.length, percent / 100).map((own, i) => position(own, values[i])),
  );

describe("the total", () => {
  test("of one holding, long or short, is that holding's own forecast", () => {
    const property = fc.property(amounts, fc.integer({ min: 1, max: 80 }), (value, spread) => {
      const alone = position(noise(1), value, {}, spread / 1000);
      for (const risk of simulate([alone]).risks) {
        const own = alone.quantiles.slice((risk.horizon - 1) * 15, risk.horizon * 15);
        for (const chance of [0.01, 0.1, 0.9]) {
          const expected = value * Math.expm1(returnAtChance(own, value > 0 ? chance : 1 - chance));
          expect(changeAt(risk, chance) / expected).toBeCloseTo(1, 3);
        }
      }
    });
    fc.assert(property, SEEDED);
  });

  test("has parts that add up to its shortfall, which is beyond its value at risk and under the holdings' own", () => {
    const property = fc.property(portfolios, (positions) => {
      const { tails, parts } = oneDay(positions);
      const [main, far] = tails;
      expect(sum(parts) / main.shortfall).toBeCloseTo(1, 9);
      expect(main.shortfall).toBeGreaterThan(main.valueAtRisk);
      expect(far.valueAtRisk).toBeGreaterThan(main.valueAtRisk);
      expect(far.shortfall).toBeGreaterThan(far.valueAtRisk);
      expect(main.shortfall).toBeLessThan(sum(positions.map((one) => oneDay([one]).tails[0].shortfall)));
    });
    fc.assert(property, SEEDED);
  });

  test("is the same every time, doubles with the holdings, and hardly depends on the seed", () => {
    const property = fc.property(portfolios, (positions) => {
      const loss = valueAtRisk(positions);
      expect(valueAtRisk(positions.map((one) => ({ ...one, value: 2 * one.value })))).toBe(2 * loss);
      expect(Math.abs(simulate(positions, 2).risks[0].tails[0].valueAtRisk / loss - 1)).toBeLessThan(0.08);
    });
    fc.assert(property, SEEDED);
  });

  test("of two copies of a holding is that of one twice the size, and of a perfect hedge is nothing", () => {
    const one = position(noise(1));
    expect(valueAtRisk([one, one])).toBeCloseTo(2 * valueAtRisk([one]), 6);
    expect(oneDay([one, { ...one, value: -one.value }]).changes.every((change) => change === 0)).toBe(true);
  });

  test.each([0, 0.4, 0.9])("spreads as the holdings' sum has, at a correlation of %f", (correlation) => {
    const series = together(4, correlation, 250);
    const spreads = series.map((own) => scaleOf(own).spread);
    const past = series[0].map((_, day) => sum(series.map((own, i) => (10 * own[day]) / spreads[i])));
    const { changes } = oneDay(series.map((own) => position(own)));
    expect(Math.abs(scaleOf([...changes]).spread / scaleOf(past).spread - 1)).toBeLessThan(0.03);
  });

  test("gives a hedge a negative part", () => {
    const [stock, index] = together(2, 0.9);
    expect(oneDay([position(stock), position(index, -400)]).parts.map(Math.sign)).toEqual([1, -1]);
  });

  test("stays right with more holdings than days", () => {
    const risk = oneDay(together(70, 0.5, 60).map((own) => position(own)));
    const apart = 70 * valueAtRisk([position(noise(1))]);
    expect(Math.abs(risk.tails[0].valueAtRisk / apart - Math.sqrt(0.5))).toBeLessThan(0.1);
  });

  test("keeps the forecast of a price that never moved", () => {
    const still = position(noise(1).map(() => 0));
    expect(valueAtRisk([still])).toBeCloseTo(valueAtRisk([position(noise(1))]));
  });

  test("gives a coin seven days for a share's five, and only beside a share", () => {
    const days = Int32Array.from({ length: 300 }, (_, i) => MONDAY + i);
    const coin = position(noise(1), 1000, { calendar: "24/7", days });
    const lows = (positions: Position[]) => simulate(positions).risks.map((risk) => changeAt(risk, 0.1));
    const lowAfter = (count: number) =>
      expect.closeTo(1000 * Math.expm1(Math.sqrt(count) * band(coin.quantiles.slice(0, 15), 80)[0]), 1);
    expect(lows([coin])).toEqual([1, 5, 20].map(lowAfter));
    expect(lows([coin, position(noise(2), 1e-6)])).toEqual([1, 7, 28].map(lowAfter));
  });
});

test("unrelated holdings still have their worst days together, far more often than by chance", () => {
  const [a, b] = drawRanks([noise(1), noise(2)]);
  const both = a.filter((rank, draw) => rank < DRAWS / 100 && b[draw] < DRAWS / 100).length;
  expect(both).toBeGreaterThan(4); // one is expected of independent draws
  expect(new Set(a).size).toBe(DRAWS);
});

describe("the past that is used", () => {
  test("is the last 250 common days, and nothing after them", () => {
    const [a, b] = [position(noise(1, 400)), position(noise(2, 300))];
    const { days, span, returns } = commonReturns([a, b]);
    expect([days.length, days.at(-1), span]).toEqual([250, b.days[299], 1]);
    expect(commonReturns([position(noise(1, 300)), b]).returns).toEqual(returns);
  });

  test("finds holdings that move together a day apart, when their exchanges differ", () => {
    const shocks = noise(1, 301);
    const [early, late] = [position(shocks.slice(1)), position(shocks.slice(0, -1))];
    expect(valueAtRisk([early, late]) / valueAtRisk([early])).toBeLessThan(1.5);
    expect(valueAtRisk([early, { ...late, calendar: "XHKG" }]) / valueAtRisk([early])).toBeGreaterThan(1.8);
  });

  test("is not ruled by one bad row that two holdings share", () => {
    const pair = together(2, 0);
    const spiked = pair.map((own) => position(own.with(200, 400).with(201, -400)));
    expect(valueAtRisk(spiked) / valueAtRisk(pair.map((own) => position(own)))).toBeCloseTo(1, 1);
  });

  const spanning = (count: number, skipped: number) => position([], 1, { days: weekdays(count, skipped) });

  test("leaves out the few holdings that don't overlap the many", () => {
    const old = [spanning(300, 0), spanning(200, 90), spanning(310, 0)];
    expect(overlapping([spanning(500, 400), ...old, spanning(40, 260)])).toEqual(old);
  });

  test("always has 60 common days, or one holding", () => {
    const spans = fc.tuple(fc.integer({ min: 30, max: 300 }), fc.integer({ min: 0, max: 300 }));
    const property = fc.property(fc.array(spans, { minLength: 1, maxLength: 6 }), (all) => {
      const kept = overlapping(all.map(([count, skipped]) => spanning(count, skipped)));
      expect(commonDays(kept).length).toBeGreaterThanOrEqual(kept.length > 1 ? 60 : 30);
    });
    fc.assert(property, { ...SEEDED, numRuns: 200 });
  });
});
