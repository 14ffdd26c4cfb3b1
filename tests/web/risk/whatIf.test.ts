import fc from "fast-check";
import { expect, test } from "vitest";
import type { Prices } from "../../../web/src/prices/prices";
import { cash, merged } from "../../../web/src/risk/holdings";
import { totalOf } from "../../../web/src/risk/assets";
import { type Step, trialOf } from "../../../web/src/risk/whatIf";

const rows = [
  { holding: { symbol: "KO", quantity: 101.5 }, worth: 60, unit: "USD" },
  { holding: { symbol: "XOM", quantity: -20 }, worth: 100, unit: "USD" },
  { holding: cash(500, "USD"), worth: 1, unit: "USD" },
  { holding: { symbol: "NEW", quantity: 0 }, worth: 70, unit: "USD" },
];
const positions = rows.map(({ holding, worth }) => ({ value: holding.quantity * worth }));
const tried = (...steps: Step[]) => trialOf({ rows, positions, currency: "USD" }, steps);

const kept = (...steps: Step[]) =>
  merged([...rows.slice(0, 3).map(({ holding }) => holding), ...tried(...steps).changes]);
const quantities = (...steps: Step[]) =>
  Object.fromEntries(kept(...steps).map(({ symbol, quantity }) => [symbol, quantity]));

test("proceeds become cash, a swap spends them, and closing a short costs cash", () => {
  const half: Step = { kind: "sell", symbol: "KO", share: 0.5 };
  expect(quantities(half)).toEqual({ KO: 51.5, XOM: -20, "Cash (USD)": 3500 });
  expect(quantities(half, { kind: "buy", symbol: "NEW" })).toEqual({
    KO: 51.5,
    XOM: -20,
    NEW: 42,
    "Cash (USD)": 560,
  });
  expect(quantities({ ...half, share: 1 }, { kind: "sell", symbol: "XOM", share: 1 })).toEqual({
    "Cash (USD)": 4590,
  });
});

test("a purchase uses the cash first, and then new money", () => {
  const step: Step = { kind: "buy", symbol: "new", amount: 1400 };
  expect([tried(step).newMoney, quantities(step)]).toEqual([900, { KO: 101.5, XOM: -20, NEW: 20 }]);
  expect(tried({ ...step, amount: NaN }, { ...step, symbol: "NONE" }).changes).toEqual([]);
});

test("a share that trades in lots is bought in lots", () => {
  const inLots = rows.with(3, {
    ...rows[3],
    prices: { security: { lot: 100 } } as Prices,
  } as (typeof rows)[0]);
  const steps: Step[] = [{ kind: "buy", symbol: "NEW", amount: 70 * 166 }];
  expect(trialOf({ rows: inLots, positions, currency: "USD" }, steps).trades[0]?.shares).toBe(100);
});

test("trades change the total only by the new money, and what is kept is what was shown", () => {
  const symbol = fc.constantFrom("KO", "XOM", "NEW");
  const step = fc.oneof(
    fc.record({
      kind: fc.constant("sell" as const),
      symbol,
      share: fc.integer({ min: 1, max: 20 }).map((one) => one / 20),
    }),
    fc.record({
      kind: fc.constant("buy" as const),
      symbol,
      amount: fc.option(fc.nat(9000), { nil: undefined }),
    }),
  );
  const worths = Object.fromEntries(rows.map(({ holding, worth }) => [holding.symbol, worth]));
  const property = fc.property(fc.array(step, { maxLength: 4 }), (steps) => {
    const after = totalOf(tried(...steps).positions);
    expect(after).toBeCloseTo(totalOf(positions) + tried(...steps).newMoney, 1);
    expect(
      totalOf(kept(...steps).map(({ symbol, quantity }) => ({ value: quantity * worths[symbol] }))),
    ).toBeCloseTo(after, 4);
  });
  fc.assert(property, { seed: 4 });
});
