import contract from "@spec/contract.json";
import { expect, test } from "vitest";
import { optionValue } from "../../../../web/src/features/forecast/questions/optionValue";
import { premiumAt } from "../../../../web/src/forecasts/options";

/** A quarter of a year at a volatility of 30%. */
const normal = contract.normalScores.map((score) => 0.15 * score);
const put = { kind: "put", strike: 90, close: 100, years: 0.25 } as const;

test.each([
  [0.4, "dear"],
  [0.31, "fair"],
  [0.2, "cheap"],
])("a volatility of %s is %s, whether it comes as a premium or with no strike", (volatility, verdict) => {
  const byPremium = optionValue(put, normal, { premium: premiumAt(put, volatility) });
  const bare = optionValue({ ...put, strike: NaN }, normal, { volatility });
  for (const value of [byPremium, bare])
    expect(value).toMatchObject({
      market: expect.closeTo(volatility, 6),
      ours: expect.closeTo(0.3, 2),
      verdict,
    });
});

test("fat tails raise our volatility at a far strike", () => {
  const fat = contract.normalScores.map((score) => 0.15 * Math.sinh(score / 1.2));
  const ours = (strike: number) => optionValue({ ...put, strike }, fat, { volatility: 0.3 })?.ours ?? NaN;
  expect(ours(70)).toBeGreaterThan(1.1 * ours(NaN));
});

test("a contract's premium, or one with no strike, gets no verdict", () => {
  expect(optionValue(put, normal, { premium: 210 })).toBeUndefined();
  expect(optionValue({ ...put, strike: NaN }, normal, { premium: 2.1 })).toBeUndefined();
});
