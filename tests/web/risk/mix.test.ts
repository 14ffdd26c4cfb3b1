import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Prices } from "../../../web/src/prices/prices";
import { type Security, securityFrom } from "../../../web/src/prices/security";
import { type Asset, totalOf } from "../../../web/src/risk/assets";
import { drawsOf } from "../../../web/src/risk/copula";
import { cash, type Holding } from "../../../web/src/risk/holdings";
import { riskAt } from "../../../web/src/risk/losses";
import { canHaveMix, fitted, type Mix, targetOf } from "../../../web/src/risk/mix";
import { chancesOf, projectionOf } from "../../../web/src/risk/projection";
import { actionOf, ordersTable, rebalancing } from "../../../web/src/risk/rebalancing";
import { asset, MONDAY, noise, positionsOf, together, weekdays } from "./madeUp";

type Row = { holding: Holding; worth?: number; prices?: Prices; unit: string; price?: number };

function share(symbol: string, quantity: number, worth: number, known: Partial<Security> = {}): Row {
  const days = known.kind === "coin" ? new Int32Array(300).map((_, i) => MONDAY + i) : weekdays(300);
  const prices = { security: securityFrom({ exchange: "XNYS", ...known }), days } as Prices;
  return { holding: { symbol, quantity }, worth, price: worth, prices, unit: "USD" };
}

const money = (amount: number, unit = "USD", worth = 1): Row => ({
  holding: cash(amount, unit),
  worth,
  unit,
});

const basisOf = (...rows: Row[]) => ({
  rows,
  currency: "USD",
  positions: rows.map(({ holding, worth = 0, prices }, place) => ({
    value: holding.quantity * worth,
    priceAsset: prices && place,
  })),
});

const weightsOf = (weights: Record<string, number>) => new Map(Object.entries(weights));
const mixOf = (rule: Mix["rule"], investsCash = false): Mix => ({ rule, typed: new Map(), investsCash });
const simulated = (assets: Asset[]) => ({ assets, draws: drawsOf(assets, assets[0].days.at(-1) as number) });

function listed(basis: ReturnType<typeof basisOf>, weights: Record<string, number>): string[] {
  const { orders } = rebalancing(basis, weightsOf(weights));
  return orders.map((order) => `${actionOf(order)} ${Math.abs(order.shares)} ${order.row.holding.symbol}`);
}

describe("the trades that reach a mix", () => {
  const basis = basisOf(share("A", 100, 70), share("B", 100, 20), share("C", 0, 30), money(1000));

  test("are whole shares, sales first, and leave the rest as cash", () => {
    const weights = { A: 0.4, B: 0.25, C: 0.3 };
    expect(listed(basis, weights)).toEqual(["Sell 43 A", "Buy 100 C", "Buy 25 B"]);
    expect(rebalancing(basis, weightsOf(weights))).toMatchObject({ toCash: -490, newMoney: 0 });
    expect(listed(basis, { A: 0.7, B: 0.2 })).toEqual([]);
  });

  test("need new money only for weights past 100%", () => {
    expect(rebalancing(basis, weightsOf({ C: 0.3 }))).toMatchObject({ toCash: -1000, newMoney: 2000 });
  });

  test("are in board lots, parts of a coin and cents, and close a position with its odd shares", () => {
    const mixed = basisOf(
      share("ODD", 10.5, 100),
      share("LOTS", 0, 10, { lot: 100 }),
      share("COIN", 0, 30_000, { exchange: "24/7", kind: "coin" }),
      money(1000, "EUR", 1.1),
      money(7850),
    );
    expect(listed(mixed, { ODD: 0, LOTS: 0.266, COIN: 0.1, "Cash (EUR)": 0.055 })).toEqual([
      "Sell 10.5 ODD",
      "Sell 500 Cash (EUR)",
      "Buy 200 LOTS",
      "Buy 0.033333 COIN",
    ]);
  });

  test("name the shorts that they open and close, and open none by rounding", () => {
    const held = basisOf(share("L", 170, 10, { lot: 100 }), share("S", -10, 100), money(9300));
    expect(listed(held, { L: 0.005, S: 0 })).toEqual(["Sell 170 L", "Buy back 10 S"]);
    expect(listed(held, { L: -0.13, S: -0.2 })).toEqual(["Sell and sell short 300 L", "Sell short 10 S"]);
  });

  test("spend only what a sale really brings, where a lot is too large to sell", () => {
    const held = basisOf(share("BIG", 100, 90, { lot: 100 }), share("B", 100, 10));
    expect(listed(held, { BIG: 0.8, B: 0.2 })).toEqual([]);
  });

  test("are saved with each price in its own unit", () => {
    const pence = { ...share("VOD.L", 1000, 1.25), price: 100, unit: "GBp" };
    const { orders } = rebalancing(basisOf(pence), weightsOf({ "VOD.L": 0.6 }));
    expect(ordersTable(orders, { currency: "USD", day: MONDAY })[1]).toEqual([
      ...["VOD.L", "Sell", 400, 100, "GBp", "2019-04-15", -500, "USD", 600],
    ]);
  });

  test("keep the total, the lots and the cash that the weights leave, and miss by no more than the lots", () => {
    const holding = fc.record({
      quantity: fc.nat(900),
      cents: fc.integer({ min: 50, max: 90_000 }),
      lot: fc.constantFrom(1, 1, 100),
      part: fc.nat(10),
    });
    const property = fc.property(
      fc.array(holding, { minLength: 1, maxLength: 6 }),
      fc.nat(2),
      (some, spare) => {
        const rows = some.map(({ quantity, cents, lot }, i) =>
          share(`S${i}`, quantity, cents / 100, { lot }),
        );
        const basis = basisOf(...rows, money(500));
        const total = totalOf(basis.positions);
        const parts = some.reduce((all, { part }) => all + part, spare) || 1;
        const weights = new Map(some.map(({ part }, i) => [`S${i}`, part / parts]));
        const { orders, positions, toCash, newMoney } = rebalancing(basis, weights);
        expect(newMoney).toBeLessThan(0.005);
        expect(totalOf(positions)).toBeCloseTo(total, 1);
        expect(500 + toCash).toBeGreaterThanOrEqual(0);
        for (const { row, shares } of orders)
          expect(shares % (row.prices?.security.lot ?? 1) === 0 || shares === -row.holding.quantity).toBe(
            true,
          );
        const oneLotOfEach = some.reduce((all, { cents, lot }) => all + (lot * cents) / 100, 0);
        some.forEach(({ part }, i) => {
          expect(positions[i].value).toBeGreaterThanOrEqual(0);
          expect(Math.abs(positions[i].value - (total * part) / parts)).toBeLessThanOrEqual(oneLotOfEach);
        });
      },
    );
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});

describe("weights", () => {
  const unpriced = { holding: { symbol: "NONE", quantity: 5 }, unit: "" };
  const basis = basisOf(
    share("A", 60, 100),
    share("B", 20, 100),
    share("S", -10, 100),
    unpriced,
    money(3000),
  );

  test("are equal among the longs, with or without the cash", () => {
    const target = targetOf(basis, mixOf("equalWeights"), undefined, 20);
    expect([target.weights, target.kept]).toEqual([weightsOf({ A: 0.4, B: 0.4 }), new Map([["S", "short"]])]);
    expect(targetOf(basis, mixOf("equalWeights", true), undefined, 20).weights.get("A")).toBe(0.55);
  });

  test("count only where they can be read and the holding has a value", () => {
    const typed = weightsOf({ A: 0.5, B: NaN, NONE: 0.1, GONE: 0.1 });
    expect(targetOf(basis, { ...mixOf("typed"), typed }, undefined, 20).weights).toEqual(
      weightsOf({ A: 0.5 }),
    );
    expect(canHaveMix(basisOf(share("S", -10, 100)))).toBe(false);
  });

  test("are fitted to 100% by the longs that were not typed, or else by all of them", () => {
    const fit = (weights: Record<string, number>) =>
      Object.fromEntries(fitted(basis, weightsOf(weights))?.weights ?? []);
    expect(fit({ A: 0.3 })).toEqual({ A: 0.3, B: expect.closeTo(0.8) });
    expect(fit({ A: 2 })).toEqual({ A: expect.closeTo(1), B: expect.closeTo(0.1) });
    expect(fitted(basis, weightsOf({ A: 0, B: 0 }))).toBeUndefined();
  });
});

describe("equal risk", () => {
  const moves = together(5, 0.5);
  const stocks = moves.map((shocks, i) => asset(shocks, {}, 0.008 * (i + 1)));
  const market = noise(1000);
  const inverse = asset(market.map((shock) => -shock));

  /** Each asset's share of the shortfall, once the trades are made. */
  function reached(assets: Asset[], quantities: number[]) {
    const basis = basisOf(...quantities.map((quantity, i) => share(`S${i}`, quantity, 10)));
    const simulation = simulated(assets);
    const target = targetOf(basis, mixOf("equalRisk"), simulation, 20);
    const { parts, tails } = riskAt(simulation, rebalancing(basis, target.weights).positions, 20);
    return { ...target, shares: parts.slice(0, assets.length).map((part) => part / tails[0].shortfall) };
  }

  const unevenness = (shares: number[]) => Math.max(...shares) / Math.min(...shares) - 1;

  test("gives each the same share of the shortfall, an unrelated holding too", () => {
    const { shares, kept, isUnequal } = reached([...stocks, asset(noise(77))], [9000, 10, 500, 0, 7000, 100]);
    expect([kept.size, isUnequal]).toEqual([0, false]);
    expect(unevenness(shares)).toBeLessThan(0.02);
  });

  test("leaves a short, a hedge and a money fund as they are, and is equal among the rest", () => {
    const more = [asset(market), inverse, asset(noise(78), {}, 0.0002)];
    const { shares, kept, weights } = reached(
      [...stocks, ...more],
      [4000, 4000, 4000, 4000, 4000, -900, 900, 5000],
    );
    expect(Object.fromEntries(kept)).toEqual({ S5: "short", S6: "hedge", S7: "steady" });
    expect(weights.size).toBe(5);
    expect(unevenness(shares.slice(0, 5))).toBeLessThan(0.02);
  });

  test("finds both of two hedges, though together they nearly cancel the rest", () => {
    const assets = [...stocks.slice(0, 3), inverse, { ...inverse }];
    expect([...reached(assets, [1000, 1000, 1000, 100, 100]).kept.keys()]).toEqual(["S3", "S4"]);
    expect([...reached(assets, [1000, 1000, 1000, 2000, 100]).kept.keys()]).toEqual(["S3", "S4"]);
  });

  test("says so where a short outweighs the longs", () => {
    const assets = [...stocks.slice(0, 2), asset(market, {}, 0.1)];
    expect(reached(assets, [1000, 1000, -1500]).isUnequal).toBe(true);
  });
});

test("a gain is about as likely as a loss of its size, and likelier on the way than at the end", () => {
  const projection = projectionOf(simulated([asset(noise(1))]), positionsOf(1000), 100);
  const { atEnd, onTheWay } = chancesOf(projection, "up", 1000 * Math.expm1(0.1));
  expect(atEnd).toBeCloseTo(0.159, 2); // one standard deviation
  expect(Math.abs(onTheWay - chancesOf(projection, "down", -1000 * Math.expm1(-0.1)).onTheWay)).toBeLessThan(
    0.03,
  );
  expect(onTheWay).toBeGreaterThan(1.6 * atEnd);
  expect(chancesOf(projection, "up", -1)).toEqual({ atEnd: expect.closeTo(0.5, 1), onTheWay: 1 });
});
