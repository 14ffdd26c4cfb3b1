import fc from "fast-check";
import { expect, test } from "vitest";
import type { Listing } from "../../../../web/src/store/catalogue";
import { cash, type Holding } from "../../../../web/src/features/portfolio/holdings";
import { bookOf, disagrees, type Setting } from "../../../../web/src/features/portfolio/lines";

const listing = (symbol: string, currency: string, more: Partial<Listing> = {}): Listing => ({
  symbol,
  currency,
  from: "site",
  name: "",
  last: "2024-03-08",
  ...more,
});

const LISTINGS = [
  listing("BRK-B", "USD"),
  listing("RIO", "USD"),
  listing("AAPL", "USD", { from: "sample", name: "Apple" }),
  listing("VOD.L", "GBp"),
  listing("BP.L", "GBX"),
  listing("VUSA.L", "GBP"),
  listing("0700.HK", "HKD"),
  listing("T.TO", "CAD"),
  listing("MINE", "", { from: "file" }),
  listing("OTHER", "", { from: "file" }),
];

const lines = (held: (string | Holding)[], setting: Partial<Setting> = {}) =>
  bookOf(
    held.map((one) => (typeof one === "string" ? { symbol: one, quantity: 1 } : one)),
    { listings: LISTINGS, isLive: false, rates: new Map(), ...setting },
  ).lines;

const rates = (...given: Parameters<typeof lines>) => lines(...given).map(({ rate, lacks }) => rate ?? lacks);

test("pence count as hundredths of a pound", () => {
  expect(rates(["VOD.L", "BP.L", "VUSA.L", cash(5, "GBP")])).toEqual([0.01, 0.01, 1, 1]);
});

test("another currency joins the total only at a rate that was given, either way round", () => {
  const held = ["BRK-B", "RIO", "VOD.L"];
  const given = new Map([["GBP/USD", 1.25]]);
  expect(rates(held)).toEqual([1, 1, "rate"]);
  expect(rates(held, { rates: given })).toEqual([1, 1, 0.0125]);
  expect(rates(held, { rates: given, wanted: "GBP" })).toEqual([0.8, 0.8, 0.01]);
});

test("two rates fix a third", () => {
  const given = new Map([
    ["GBP/USD", 1.25],
    ["USD/HKD", 8],
  ]);
  expect(rates(["RIO", "VUSA.L", "0700.HK"], { rates: given, wanted: "GBP" })).toEqual([0.8, 1, 0.1]);
});

test("an unknown currency is summed with nothing, not even another unknown one", () => {
  expect(rates(["MINE", "OTHER"])).toEqual(["currency", "currency"]);
  expect(rates(["RIO", "MINE", cash(5, "")])).toEqual([1, "currency", "currency"]);
  expect(rates(["RIO", { symbol: "MINE", quantity: 1, unit: "USD" }])).toEqual([1, 1]);
  expect(rates(["MINE", "NOPE"])).toEqual([1, "prices"]);
});

test("without rates, whatever is summed is in one currency", () => {
  const property = fc.property(fc.shuffledSubarray(LISTINGS), (held) => {
    const counted = lines(held.map(({ symbol }) => symbol)).filter(({ rate }) => rate);
    expect(new Set(counted.map(({ unit }) => unit.toUpperCase())).size).toBeLessThanOrEqual(1);
    expect(counted.length === 1 || counted.every(({ unit }) => unit)).toBe(true);
  });
  fc.assert(property, { seed: 5 });
});

test("another spelling of a symbol is taken, and a guess is only suggested", () => {
  expect(lines(["brk.b", "BRK/B", "BRK B"]).map((line) => line.listing?.symbol)).toEqual(
    Array(3).fill("BRK-B"),
  );
  const guesses = lines([
    "T",
    "700",
    "NASDAQ:AAPL",
    { symbol: "US0378331005", name: "APPLE INC.", quantity: 1 },
    { symbol: "037833100", name: "APPLE INC. - COMMON ST", quantity: 1 },
    { symbol: "RIO", quantity: 1, quote: { price: 50, unit: "GBP" } },
    { symbol: "AAPL 01/17/2025 200.00 C", name: "CALL APPLE INC", quantity: 1 },
  ]);
  expect(guesses.every(({ lacks }) => lacks === "prices")).toBe(true);
  expect(guesses.map((line) => line.suggestion?.symbol)).toEqual([
    "T.TO",
    "0700.HK",
    "AAPL",
    "AAPL",
    "AAPL",
    "RIO",
    undefined,
  ]);
});

test("the freshest prices are used, and a sample stands in for a live symbol only when chosen", () => {
  const listings = [
    listing("AAPL", "USD", { from: "file", last: "2020-01-02" }),
    listing("AAPL", "USD"),
    ...LISTINGS,
  ];
  expect(lines(["AAPL"], { listings })[0].listing?.from).toBe("site");
  expect(rates(["AAPL"], { isLive: true })).toEqual(["prices"]);
  expect(rates([{ symbol: "AAPL", quantity: 1, usesSample: true }], { isLive: true })).toEqual([1]);
});

test("a broker's price that is far from ours is noticed, pence allowed for", () => {
  const at = (price: number, unit: string) =>
    disagrees(lines([{ symbol: "VOD.L", quantity: 1, quote: { price, unit } }])[0], 70);
  expect([at(0.71, "GBP"), at(71, "GBp"), at(71, ""), at(0.71, "")]).toEqual([false, false, false, false]);
  expect([at(71, "GBP"), at(9, "")]).toEqual([true, true]);
});
