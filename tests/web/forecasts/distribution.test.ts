import contract from "@spec/contract.json";
import fc from "fast-check";
import { expect, test } from "vitest";
import { band, chanceBelow, normalScore, odds, returnAtZ } from "../../../web/src/forecasts/distribution";
import cases from "../../cases/distribution.json";

test.each(cases)("the cases shared with Python hold: $name", (each) => {
  for (const [logReturn, chance] of each.chances) {
    expect(chanceBelow(each.quantiles, logReturn)).toBeCloseTo(chance, 9);
  }
  expect(odds(each.quantiles)).toEqual(each.odds.map((chance) => expect.closeTo(chance, 9)));
});

test("the return at a chance has that chance, between the levels and beyond them", () => {
  const count = contract.levels.length;
  const gaps = fc.array(fc.double({ min: 1e-4, max: 0.05, noNaN: true }), {
    minLength: count,
    maxLength: count,
  });
  const chances = fc.double({ min: 1e-6, max: 1 - 1e-6, noNaN: true });
  fc.assert(
    fc.property(gaps, chances, (steps, chance) => {
      let last = -0.1;
      const quantiles = steps.map((step) => (last += step));
      expect(chanceBelow(quantiles, returnAtZ(quantiles, normalScore(chance)))).toBeCloseTo(chance, 9);
    }),
    { seed: 1 },
  );
});

test("a band between the levels is the normal one when the quantiles are normal", () => {
  expect(band(contract.normalScores, 50)).toEqual([expect.closeTo(-0.67449, 5), expect.closeTo(0.67449, 5)]);
});
