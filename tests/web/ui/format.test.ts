import { expect, test } from "vitest";
import { formatChance, formatChange, formatMoney } from "../../../web/src/ui/format";

test.each([
  [1234.5, "USD", "$1,234.50"],
  [1.08432, "", "1.0843"],
  [1.234e-9, "", "0.000000001234"],
  [250.5, "GBp", "250.50 GBp"],
  [NaN, "", "–"],
])("%s %s is shown as %s", (price, currency, shown) => {
  expect(formatMoney(price, currency)).toBe(shown);
});

test("a change carries its sign, so that colour is not needed", () => {
  expect([0.025, -0.025, -0.00001].map((change) => formatChange(change))).toEqual(["+2.5%", "−2.5%", "0.0%"]);
});

test("a chance is never shown as a certainty", () => {
  expect([0, 0.5, 1].map(formatChance)).toEqual(["under 1%", "50%", "over 99%"]);
});
