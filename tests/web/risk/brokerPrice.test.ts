import { expect, test } from "vitest";
import { type Security, securityFrom } from "../../../web/src/prices/security";
import { disagrees, unitOfPrices } from "../../../web/src/risk/brokerPrice";

const held = (price: number, unit: string) => ({ symbol: "X.L", quantity: 1, quote: { price, unit } });
const prices = (known: Partial<Security>, ...closes: number[]) => ({
  security: securityFrom(known),
  close: Float64Array.from(closes),
});
const PENCE = { currency: "GBp" };

test.each([
  ["pence that name no currency", held(20.6, "GBP"), prices({}, 2064), "GBp"],
  ["pounds that name none", held(2064, "GBp"), prices({}, 20.6), "GBP"],
  ["a share that has since collapsed", held(9, "GBP"), prices({}, 880, 300, 90), "GBp"],
  ["a London fund in pounds", held(61, "GBP"), prices(PENCE, 60), "GBP"],
  ["a London fund in dollars", held(410, "USD"), prices(PENCE, 400), "USD"],
  ["a London fund in dollars that a broker shows in pounds", held(315, "GBP"), prices(PENCE, 315, 400), ""],
  ["the same, where the prices name no currency", held(31_500, "GBp"), prices({}, 400), ""],
  ["a London fund in pounds that a broker shows in dollars", held(76, "USD"), prices(PENCE, 60), ""],
  ["pence that a broker shows in euros", held(24, "EUR"), prices(PENCE, 2064), "GBp"],
  ["pence that a source vouches for", held(71, "GBP"), prices({ ...PENCE, kind: "stock" }, 70), "GBp"],
  ["dollars that a broker shows in euros", held(160, "EUR"), prices({ currency: "USD" }, 170), "USD"],
  ["a fund that the user has put in pounds", { ...held(NaN, ""), unit: "GBP" }, prices(PENCE, 60), "GBP"],
  ["pounds or pence, with no price to tell", held(NaN, "GBP"), prices({}, 60), ""],
  ["pence or dollars, with no price to tell", held(NaN, "USD"), prices(PENCE, 400), ""],
])("the unit of %s", (_, holding, own, unit) => {
  expect(unitOfPrices(holding, own)).toBe(unit);
});

test("a broker's price is doubted only if it is far from each close, in one currency", () => {
  const rates: Record<string, number> = { GBP: 1, SEK: 0.08 };
  const at = (price: number, unit: string) =>
    disagrees(held(price, unit), [70, 300], "GBp", (one) => rates[one]);
  const near = [at(0.71, "GBP"), at(3, "GBP"), at(71, "GBp"), at(71, ""), at(0.71, ""), at(9, "SEK")];
  expect([...near, at(130, "JPY")]).not.toContain(true);
  expect([at(71, "GBP"), at(9, ""), at(0.7, "SEK")]).not.toContain(false);
});
