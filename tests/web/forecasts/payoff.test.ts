import { expect, test } from "vitest";
import type { Leg } from "../../../web/src/forecasts/answers/legs";
import { breakevensOf, maxLoss, maxProfit, payoffOf } from "../../../web/src/forecasts/answers/payoff";

let seed = 1;
const below = (count: number) => (seed = (seed * 48271) % 2147483647) % count;

function randomLegs(): Required<Omit<Leg, "volatility">>[] {
  const options = Array.from({ length: 1 + below(6) }, () => ({
    kind: below(2) ? ("call" as const) : ("put" as const),
    quantity: [-2, -1, 1, 2][below(4)],
    strike: 80 + 5 * below(9),
    price: below(40) / 10,
  }));
  const shares = { kind: "shares" as const, quantity: [-100, 50, 100][below(3)], strike: 0, price: 100.1 };
  return below(3) ? options : [...options, shares];
}

test("limits and breakevens equal brute force", () => {
  const prices = Array.from({ length: 3000 }, (_, step) =>
    step < 2000 ? step / 10 : 200 + 10 * (step - 2000),
  );
  for (let round = 0; round < 200; round++) {
    const legs = randomLegs();
    const profits = prices.map((at) => {
      const each = legs.map(({ kind, quantity, strike, price }) => {
        const worth = { call: Math.max(at - strike, 0), put: Math.max(strike - at, 0), shares: at }[kind];
        return quantity * (kind === "shares" ? 1 : 100) * (worth - price);
      });
      return Math.round(1e6 * each.reduce((sum, one) => sum + one)) / 1e6 + 0;
    });
    const payoff = payoffOf(
      legs,
      legs.map(({ price }) => price),
      100,
    );
    const slope = profits[2999] - profits[2998];

    expect(maxProfit(payoff)).toBeCloseTo(slope > 0 ? Infinity : Math.max(...profits), 5);
    expect(maxLoss(payoff)).toBeCloseTo(slope < 0 ? Infinity : Math.max(0, -Math.min(...profits)), 5);
    const changes = [...prices.keys()].filter(
      (step) =>
        step > 0 && Math.sign(profits[step]) !== Math.sign(profits[step - 1]) && (step > 1 || profits[0]),
    );
    const isAt = (step: number, price: number) =>
      prices[step - 1] - 1e-6 <= price && price <= prices[step] + 1e-6;
    const breakevens = breakevensOf(payoff);
    expect(changes.filter((step) => !breakevens.some((price) => isAt(step, price)))).toEqual([]);
    expect(breakevens.filter((price) => !changes.some((step) => isAt(step, price)))).toEqual([]);
  }
});
