import { expect, test } from "vitest";
import type { Listing } from "../../../../web/src/store/catalogue";
import { currencyOf, inWholes } from "../../../../web/src/prices/units";
import { cash, type Holding } from "../../../../web/src/risk/holdings";
import { linesOf, portfolioOf } from "../../../../web/src/features/portfolio/lines";
import type { Sources } from "../../../../web/src/store/matching";

const listing = (symbol: string, currency: string, more: Partial<Listing> = {}): Listing => ({
  id: `${more.from ?? "site"} ${symbol}`,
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

const lines = (held: (string | Holding)[], setting: Partial<Sources> = {}) =>
  portfolioOf(
    linesOf(
      held.map((one) => (typeof one === "string" ? { symbol: one, quantity: 1 } : one)),
      { listings: LISTINGS, isLive: false, ...setting },
    ),
  ).rows;

const lacking = (...given: Parameters<typeof lines>) => lines(...given).map(({ lacks }) => lacks);

test("pence count as hundredths of a pound", () => {
  const units = lines(["VOD.L", "BP.L", "VUSA.L", cash(5, "GBP")]).map(({ unit }) => unit);
  expect(units.map((unit) => [inWholes(100, unit), currencyOf(unit)].join(" "))).toEqual([
    "1 GBP",
    "1 GBP",
    "100 GBP",
    "100 GBP",
  ]);
});

test("the total is in the commonest currency, unless any other is wanted", () => {
  const held = ["VOD.L", "BRK-B", "RIO"].map((symbol) => ({ symbol, quantity: 1 }));
  const currencyIf = (wanted?: string) => portfolioOf(lines(held), wanted).currency;
  expect([undefined, "GBP", "EUR"].map(currencyIf)).toEqual(["USD", "GBP", "EUR"]);
});

test("an unknown currency is summed with nothing, not even another unknown one", () => {
  expect(lacking(["MINE", "OTHER"])).toEqual(["currency", "currency"]);
  expect(lacking(["RIO", "MINE", cash(5, "")])).toEqual([undefined, "currency", "currency"]);
  expect(lacking(["RIO", { symbol: "MINE", quantity: 1, unit: "USD" }])).toEqual([undefined, undefined]);
  expect(lacking(["MINE", "NOPE"])).toEqual([undefined, "prices"]);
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
  expect(lacking(["AAPL"], { isLive: true })).toEqual(["prices"]);
  expect(lacking([{ symbol: "AAPL", quantity: 1, usesSample: true }], { isLive: true })).toEqual([undefined]);
});

test("a namesake is never taken, and the broker's currency picks among the markets", () => {
  const american = listing("AAL", "USD", { name: "American Airlines Group" });
  const anglo = { symbol: "AAL", name: "ANGLO AMERICAN", quantity: 1 };
  const inPounds = { symbol: "AAL", quantity: 1, quote: { price: 30, unit: "GBP" } };
  const namesake = { lacks: "prices", isNamesake: true };
  expect(lines([anglo, inPounds], { listings: [american] })).toMatchObject([namesake, namesake]);
  const listings = [american, listing("AAL.L", "GBp"), listing("AAL.JO", "ZAc")];
  expect(lines([inPounds], { listings })[0].suggestion?.symbol).toBe("AAL.L");
  expect(lacking([{ ...anglo, name: "AMERN AIRLS GROUP INC" }], { listings })).toEqual([undefined]);
  expect(
    lacking([{ ...inPounds, symbol: "AAL.L", quote: { price: 38, unit: "USD" } }], { listings }),
  ).toEqual([undefined]);
});

test("a sample lends its name to the user's own prices of its symbol", () => {
  const [degiro, own] = [
    { symbol: "US0378331005", name: "APPLE INC", quantity: 1 },
    listing("AAPL", "", { from: "file" }),
  ];
  expect(lines([degiro], { listings: [own], hosted: LISTINGS })[0].suggestion).toBe(own);
});

test.each([
  ["US0000000011", "ANOTHER NAME ALTOGETHER", "BYISIN"],
  ["US0000000029", "COCA-COLA COMPANY (THE", "KO"],
  ["US0000000037", "JP MORGAN CHASE & CO. COMMON STO", "JPM"],
  ["US0000000045", "AMAZON.COM INC. - COM", "AMZN"],
  ["US0000000052", "INTERNATIONAL BUSINESS MACH", "IBM"],
  ["NL0000000068", "ASML HOLDING", "ASML.AS"],
  ["US0000000078", "APPLE HOSPITALITY REIT", undefined],
])("%s, %s is offered %s", (symbol, name, offered) => {
  const names = {
    KO: "The Coca-Cola Company",
    JPM: "JPMorgan Chase",
    AMZN: "Amazon",
    AAPL: "Apple Inc.",
    IBM: "International Business Machines",
    "ASML.AS": "",
  };
  const listings = [
    listing("BYISIN", "USD", { isin: "US0000000011", name: "Some Company" }),
    ...Object.entries(names).map(([ticker, own]) => listing(ticker, "USD", { name: own })),
  ];
  const [line] = lines([{ symbol, name, quantity: 1 }], { listings });
  expect([line.listing, line.suggestion?.symbol]).toEqual([undefined, offered]);
});
