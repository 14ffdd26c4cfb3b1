import { expect, test } from "vitest";
import {
  expectedMove,
  fairVolatilityOf,
  impliedVolatility,
  type Option,
  pricerOf,
  yearlyVolatility,
  yearsBetween,
} from "../../../web/src/forecasts/options";
import cases from "../../cases/options.json";

type Terms = (typeof cases.options)[number]["option"];

function optionOf({ kind, strike, days, spot, rate, dividend_yield, dividends, american }: Terms): Option {
  const due = dividends.map(([day, amount]): [number, number] => [day / 365, amount]);
  const market = { spot, years: days / 365, rate, dividendYield: dividend_yield, dividends: due };
  return { kind: kind as Option["kind"], strike, american, market };
}

test.each(cases.options)("the cases shared with Python hold: $name", ({ volatility, ...each }) => {
  const option = optionOf(each.option);
  expect(pricerOf(option)(volatility) / each.premium).toBeCloseTo(1, 7);
  expect(impliedVolatility(option, each.premium)).toBeCloseTo(volatility, 4);
  expect(Math.abs(impliedVolatility(option, each.quantLib) - volatility)).toBeLessThan(0.003);
  expect(fairVolatilityOf(option.market, cases.quantiles)(option.strike)).toBeCloseTo(each.fairVolatility, 7);
});

test("the yearly volatility is the expected move over a calendar year", () => {
  const { quantiles, move } = cases;
  expect(expectedMove(quantiles)).toBeCloseTo(move, 8);
  expect(yearlyVolatility(quantiles, yearsBetween(20_000, 20_073))).toBeCloseTo(move * Math.sqrt(5), 8);
});

test.each([0, 9.99, 10, 100, NaN])("no volatility makes a call 10 in the money worth %d", (premium) => {
  const market = { spot: 100, years: 0.25, rate: 0, dividendYield: 0, dividends: [] };
  expect(impliedVolatility({ kind: "call", strike: 90, american: true, market }, premium)).toBeNaN();
});
