import { randomLcg, randomNormal } from "d3-random";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { currencyAsset } from "../../../web/src/risk/exchangeRates";
import { commonDays, overlapping } from "../../../web/src/risk/series";
import type { Asset } from "../../../web/src/risk/assets";
import { drawsOf, SETTINGS } from "../../../web/src/risk/copula";
import { correlationOf, correlationsOf, movesOf } from "../../../web/src/risk/correlations";
import { changeAt, riskAt } from "../../../web/src/risk/losses";
import { chancesOf, projectionOf } from "../../../web/src/risk/projection";
import { normalScore } from "../../../web/src/forecasts/distribution";
import { choleskyRoot, dot, scaleOf, sum } from "../../../web/src/support/matrices";
import { asset, MONDAY, noise, positionsOf, together, weekdays } from "./madeUp";

vi.setConfig({ testTimeout: 60_000 });

const SEEDED = { seed: 7, numRuns: 8 };
const EVEN = { ...SETTINGS, steepness: 0, halfLife: Infinity };

const simulated = (assets: Asset[], settings = SETTINGS) => ({
  assets,
  draws: drawsOf(assets, assets[0].days.at(-1) ?? NaN, settings),
});
const oneDay = (assets: Asset[], values = assets.map(() => 1000), settings = SETTINGS) =>
  riskAt(simulated(assets, settings), positionsOf(...values), 1);
const valueAtRisk = (...given: Parameters<typeof oneDay>) => oneDay(...given).tails[0].valueAtRisk;
const walked = (chance: number, days: number, volatility = 0.01) =>
  Math.expm1(volatility * Math.sqrt(days) * normalScore(chance));

const amounts = fc.integer({ min: -1e6, max: 1e6 }).filter(Boolean);
const portfolios = fc
  .tuple(fc.array(amounts, { minLength: 2, maxLength: 5 }), fc.integer({ min: 0, max: 99 }))
  .map(([values, percent]) => ({
    values,
    assets: together(values.length, percent / 100).map((own) => asset(own)),
  }));

describe("the total", () => {
  test("of one holding, long or short, is that holding's own forecast, widened past its reach", () => {
    const property = fc.property(amounts, fc.integer({ min: 1, max: 80 }), (value, permille) => {
      const simulation = simulated([asset(noise(1), {}, permille / 1000)]);
      for (const horizon of [1, 5, 20, 252]) {
        const risk = riskAt(simulation, positionsOf(value), horizon);
        for (const chance of [0.01, 0.1, 0.9]) {
          const expected = value * walked(value > 0 ? chance : 1 - chance, horizon, permille / 1000);
          expect(changeAt(risk, chance) / expected).toBeCloseTo(1, 3);
        }
      }
    });
    fc.assert(property, SEEDED);
  });

  test("has parts that add up to its shortfall, which is beyond its value at risk and under the holdings' own", () => {
    const property = fc.property(portfolios, ({ assets, values }) => {
      const { tails, parts } = oneDay(assets, values);
      const [main, far] = tails;
      expect(sum(parts) / main.shortfall).toBeCloseTo(1, 9);
      expect(main.shortfall).toBeGreaterThan(main.valueAtRisk);
      expect(far.valueAtRisk).toBeGreaterThan(main.valueAtRisk);
      expect(far.shortfall).toBeGreaterThan(far.valueAtRisk);
      expect(main.shortfall).toBeLessThan(
        sum(assets.map((one, i) => oneDay([one], [values[i]]).tails[0].shortfall)),
      );
    });
    fc.assert(property, SEEDED);
  });

  test("is the same every time, doubles with the holdings, and hardly depends on the seed", () => {
    const reseeded = { ...SETTINGS, seed: 2 };
    const property = fc.property(portfolios, ({ assets, values }) => {
      const loss = valueAtRisk(assets, values);
      expect(
        valueAtRisk(
          assets,
          values.map((value) => 2 * value),
        ),
      ).toBe(2 * loss);
      expect(Math.abs(valueAtRisk(assets, values, reseeded) / loss - 1)).toBeLessThan(0.08);
    });
    fc.assert(property, SEEDED);
  });

  test("of two copies of a holding is that of one twice the size, and of a perfect hedge is nothing", () => {
    const one = asset(noise(1));
    expect(valueAtRisk([one, one])).toBeCloseTo(2 * valueAtRisk([one]), 2);
    expect(oneDay([one, one], [1000, -1000]).tails[1].shortfall).toBeCloseTo(0, 3);
  });

  test.each([0, 0.4, 0.9])("spreads as the holdings' sum has, at a correlation of %f", (correlation) => {
    const series = together(4, correlation, 250);
    const spreads = series.map((own) => scaleOf(own).spread);
    const past = series[0].map((_, day) => sum(series.map((own, i) => (10 * own[day]) / spreads[i])));
    const { changes } = oneDay(
      series.map((own) => asset(own)),
      undefined,
      EVEN,
    );
    expect(Math.abs(scaleOf([...changes]).spread / scaleOf(past).spread - 1)).toBeLessThan(0.03);
  });

  test("falls further than it rises, since holdings fall together", () => {
    const risk = oneDay(together(10, 0.3).map((own) => asset(own)));
    expect(-changeAt(risk, 0.02) / changeAt(risk, 0.98)).toBeGreaterThan(1.02);
  });

  test("has everyday losses no larger than the past shows, and a crash that spares few", () => {
    const assets = together(30, 0.3).map((own) => asset(own));
    const [risk, plain] = [SETTINGS, { ...SETTINGS, steepness: 0 }].map((each) =>
      oneDay(assets, undefined, each),
    );
    expect(changeAt(risk, 0.25) / changeAt(plain, 0.25)).toBeLessThan(1);
    expect(changeAt(plain, 0.01) / (30_000 * walked(0.01, 1))).toBeLessThan(0.65);
    expect(changeAt(risk, 0.01) / (30_000 * walked(0.01, 1))).toBeGreaterThan(0.8);
  });

  test("gives a hedge a negative part", () => {
    expect(
      oneDay(
        together(2, 0.9).map((own) => asset(own)),
        [1000, -400],
      ).parts.map(Math.sign),
    ).toEqual([1, -1]);
  });

  test("shows no false hedge with more holdings than days", () => {
    const assets = together(100, 0, 60).map((own) => asset(own));
    const { loadings, root } = correlationsOf(assets, movesOf(assets, Infinity), Infinity);
    // Unshrunk, 59 holdings would explain each of the rest in full, and some mix of them would have no risk.
    const alone = loadings.map((loading) => Math.sqrt(1 - loading ** 2));
    const whole = choleskyRoot(
      100,
      (i, j) => loadings[i] * loadings[j] + alone[i] * alone[j] * dot(root[j], root[i]),
    );
    expect(Math.min(...whole.map((row) => row.at(-1) ?? NaN))).toBeGreaterThan(0.7);
    expect(loadings).toHaveLength(100);
    const risk = oneDay(
      together(70, 0.5, 60).map((own) => asset(own)),
      undefined,
      EVEN,
    );
    expect(
      Math.abs(risk.tails[0].valueAtRisk / (70 * valueAtRisk([asset(noise(1))])) - Math.sqrt(0.5)),
    ).toBeLessThan(0.1);
  });

  test("hardly moves when a symbol joins with no shares, so a what-if shows only its own effect", () => {
    const assets = together(9, 0.4).map((own) => asset(own));
    const values = Array(8).fill(1000);
    expect(valueAtRisk(assets, [...values, 0]) / valueAtRisk(assets.slice(0, 8), values)).toBeCloseTo(1, 1.5);
  });

  test("keeps the forecast of a price that never moved", () => {
    expect(valueAtRisk([asset(noise(1).map(() => 0))])).toBeCloseTo(valueAtRisk([asset(noise(1))]));
  });

  test("gives a coin a year of its days for a year of a share's, and only beside a share", () => {
    const coin = asset(noise(1), {
      security: { exchange: "24/7" },
      days: Int32Array.from({ length: 300 }, (_, i) => MONDAY + i),
    });
    const lows = (assets: Asset[]) =>
      [1, 5, 252].map((days) => changeAt(riskAt(simulated(assets), positionsOf(1000), days), 0.1));
    const lowAfter = (days: number) => expect.closeTo(1000 * walked(0.1, days), 1);
    expect(lows([coin])).toEqual([1, 5, 252].map(lowAfter));
    expect(lows([coin, asset(noise(2))])).toEqual([1, 7, 365].map(lowAfter));
  });

  test("has its currency's risk, which may add to a holding's or offset it", () => {
    const share = asset(noise(1));
    const loss = (shocks: number[]) => {
      const simulation = simulated([share, currencyAsset(asset(shocks), 0.01)]);
      return (
        riskAt(simulation, [{ value: 1000, priceAsset: 0, rateAsset: 1 }], 1).tails[0].valueAtRisk /
        valueAtRisk([share])
      );
    };
    expect(loss(noise(1))).toBeCloseTo(2, 1);
    expect(loss(noise(1).map((shock) => -shock))).toBeCloseTo(0, 1);
    const cash = riskAt(simulated([currencyAsset(share, 0.01)]), [{ value: 1000, rateAsset: 0 }], 20);
    expect(changeAt(cash, 0.05)).toBeCloseTo(1000 * walked(0.05, 20), 1);
  });
});

test.each([1000, -1000])("the odds of a loss on the way are those of a walk's closes (%i)", (value) => {
  const projection = projectionOf(simulated([asset(noise(1))]), positionsOf(value), 100);
  const step = randomNormal.source(randomLcg(3))(0, 0.01);
  const falls = Array.from({ length: 8000 }, () => {
    for (let day = 0, level = 0; day < 100; day++) if (value * Math.expm1((level += step())) < -100) return 1;
    return 0;
  });
  const { atEnd, onTheWay } = chancesOf(projection, "down", 100);
  expect(Math.abs(onTheWay - sum(falls) / falls.length)).toBeLessThan(0.02);
  expect(atEnd).toBeLessThan(0.6 * onTheWay);
  const ofNothing = projectionOf(simulated([asset(noise(1))]), positionsOf(0), 100);
  expect(chancesOf(ofNothing, "down", 100).onTheWay).toBe(0);
});

test("unrelated holdings still have their worst days together, far more often than by chance", () => {
  const [a, b] = simulated([asset(noise(1)), asset(noise(2))]).draws.scores;
  const both = a.filter((score, draw) => Math.max(score, b[draw]) < normalScore(0.01)).length;
  expect(both).toBeGreaterThan(4); // one is expected of independent draws
  expect(new Set(a).size).toBe(SETTINGS.draws);
});

describe("the past that is used", () => {
  test("is the last 500 shared days, and nothing after them", () => {
    const [a, b] = [asset(noise(1, 700)), asset(noise(2, 600))];
    const { days, span, returns } = movesOf([a, b], b.days[599]);
    expect([days.length, days.at(-1), span]).toEqual([500, b.days[599], 1]);
    expect(movesOf([asset(noise(1, 600)), b], b.days[599]).returns).toEqual(returns);
  });

  test("is not cut short by a young holding, whose own tie to the rest is still found", () => {
    const [first, second, third] = together(3, 0.7);
    const assets = [asset(first), asset(second), asset(third.slice(-60), { days: weekdays(60, 240) })];
    const moves = movesOf(assets, assets[0].days[299]);
    const { loadings, root } = correlationsOf(assets, moves, Infinity);
    const alone = loadings.map((loading) => Math.sqrt(1 - loading ** 2));
    expect(moves.days).toHaveLength(300);
    expect(
      Math.abs(loadings[0] * loadings[2] + alone[0] * alone[2] * dot(root[0], root[2]) - 0.7),
    ).toBeLessThan(0.15);
  });

  test("does not tie a young holding to the only other one, which it has not followed", () => {
    const [old, young] = together(2, 0);
    const pair = [asset(old), asset(young.slice(-100), { days: weekdays(100, 200) })] as const;
    expect(Math.abs(correlationOf(...pair))).toBeLessThan(0.2);
  });

  test("finds holdings that move together a day apart, when their exchanges differ", () => {
    const shocks = noise(1, 301);
    const [early, late] = [asset(shocks.slice(1)), asset(shocks.slice(0, -1))];
    expect(valueAtRisk([early, late], undefined, EVEN) / valueAtRisk([early])).toBeLessThan(1.5);
    expect(
      valueAtRisk([early, { ...late, security: { exchange: "XHKG" } }]) / valueAtRisk([early]),
    ).toBeGreaterThan(1.8);
  });

  test("is not ruled by one bad row that two holdings share", () => {
    const pair = together(2, 0);
    const spiked = pair.map((own) => asset(own.with(200, 400).with(201, -400)));
    expect(valueAtRisk(spiked) / valueAtRisk(pair.map((own) => asset(own)))).toBeCloseTo(1, 1);
  });

  const spanning = (count: number, skipped: number) => asset([], { days: weekdays(count, skipped) });

  test("leaves out the few holdings that don't overlap the many", () => {
    const old = [spanning(300, 0), spanning(200, 90), spanning(310, 0)];
    expect(overlapping([spanning(500, 400), ...old, spanning(40, 280)])).toEqual(old);
  });

  test("always has the 30 common days that a forecast needs", () => {
    const spans = fc.tuple(fc.integer({ min: 30, max: 300 }), fc.integer({ min: 0, max: 300 }));
    const property = fc.property(fc.array(spans, { minLength: 1, maxLength: 6 }), (all) => {
      const kept = overlapping(all.map(([count, skipped]) => spanning(count, skipped)));
      expect(commonDays(kept).length).toBeGreaterThanOrEqual(30);
    });
    fc.assert(property, { ...SEEDED, numRuns: 200 });
  });
});
