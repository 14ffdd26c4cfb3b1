import { expect, test } from "vitest";
import { readHoldings } from "../../../web/src/features/portfolio/read";
import { cash, type Holding, withEarlierChoices } from "../../../web/src/risk/holdings";
import { tableOf } from "../../../web/src/risk/holdingsTable";
import { accepted, matcher } from "../../../web/src/store/matching";
import { upgraded } from "../../../web/src/store/migrations";
import { csvOf } from "../../../web/src/ui/download";
import { fileOf, type Site, visit } from "./device";

const ANGLO = { symbol: "AAL", name: "ANGLO AMERICAN", quantity: 150, quote: { price: 30, unit: "GBP" } };
const AMERICAN = { symbol: "AAL", quantity: 10 };

async function withPricesOf(symbol: string) {
  const site = await visit();
  await site.open([new File([`symbol,date,close,currency\n${await rowsOf(symbol, 0)}`], "prices.csv")]);
  return site;
}

async function rowsOf(symbol: string, security: number) {
  const [, ...rows] = (await fileOf(symbol, security, 0, 60).text()).split("\n");
  return rows.map((row) => `${symbol},${row},USD`).join("\n");
}

/** Each holding's label and quantity, and the symbol of the prices that it takes. */
function held({ holdings, listings }: Site) {
  const match = matcher({ listings: listings.value, isLive: false });
  return holdings.value?.map((one) => [one.symbol, one.quantity, match(one).listing?.symbol]);
}

async function exportDeleteAndImport(site: Site) {
  const settings = { currency: site.totalCurrency.value, rates: site.typedRates.value };
  const file = new File([csvOf(tableOf(site.holdings.value ?? [], settings))], "holdings.csv");
  await site.deleteHoldings();
  expect([site.holdings.value, site.typedRates.value.size]).toEqual([[], 0]);
  const found = await readHoldings(file);
  await site.changeHoldings("Imported", found.holdings, [], found.settings);
}

test.each([
  [
    ANGLO,
    AMERICAN,
    [
      ["AAL", 150, undefined],
      ["AAL (USD)", 10, "AAL"],
    ],
  ],
  [
    AMERICAN,
    ANGLO,
    [
      ["AAL", 10, "AAL"],
      ["AAL (GBP)", 150, undefined],
    ],
  ],
])(
  "two companies of one symbol stay two, in another account and through an export (%#)",
  async (first, second, both) => {
    const site = await withPricesOf("AAL");
    await site.changeHoldings("First", [first]);
    await site.changeHoldings(
      "Second",
      second === ANGLO ? withEarlierChoices([second], site.holdings.value ?? []) : [second],
    );
    expect(held(site)).toEqual(both);
    await exportDeleteAndImport(site);
    expect(held(site)).toEqual(both);
  },
);

test("a holding follows a rename, and passes to no other company of its old or its new symbol", async () => {
  const site = await withPricesOf("OLD");
  await site.write([{ table: "holdings", key: "OLD", value: { symbol: "OLD", quantity: 3 } }]);
  await site.tieHoldings();
  await site.renameImport("OLD", "NEW");
  await site.open([fileOf("OLD", 1, 0, 60)]);
  expect(held(site)).toEqual([["NEW", 3, "NEW"]]);
  await site.changeHoldings("More", [{ symbol: "NEW", quantity: 1 }]);
  await site.renameImport("OLD", "NEW");
  expect(held(site)).toEqual([["NEW", 4, undefined]]);
  const [holding] = site.holdings.value ?? [];
  await site.changeHoldings("Accepted", [accepted(holding, site.listing("NEW"))], [holding]);
  expect(held(site)).toEqual([["NEW", 4, "NEW"]]);
});

test("an export keeps the rates, the total's currency, the broker's price and the cash", async () => {
  const site = await visit();
  const own: Holding[] = [{ symbol: "CASH", quantity: 1.125 }, ANGLO, cash(-5, "EUR")];
  void site.changeHoldings("Added", own);
  void site.setRate("EUR", "USD", 1.094);
  await site.setTotalCurrency("EUR");
  await exportDeleteAndImport(site);
  expect(site.holdings.value).toMatchObject([own[1], own[0], own[2]]);
  expect([site.totalCurrency.value, ...site.typedRates.value]).toEqual(["EUR", ["EUR/USD", 1.094]]);
});

test("a short that closes a long can be undone", async () => {
  const site = await visit();
  void site.changeHoldings("Long", [AMERICAN]);
  await site.changeHoldings("Short", [{ ...AMERICAN, quantity: -10 }]);
  expect(site.holdings.value).toEqual([]);
  await site.undo(site.lastChange.value?.undoKey ?? "");
  expect(site.holdings.value).toMatchObject([AMERICAN]);
});

test("a pair and its inverse are one fact, even where 2.0 stored both", async () => {
  const site = await visit();
  const rate = (key: string, value: number) => ({ table: "rates", key, value });
  await site.write([rate("USD/EUR", 0.9), rate("EUR/USD", 2)]);
  await site.setRate("USDT", "EUR");
  expect([...site.typedRates.value]).toEqual([["EUR/USD", 2]]);
  await site.write(site.replacingInverses([rate("USD/EUR", 0.8)]));
  await site.setRate("USD", "USDT", 1.01);
  expect(Object.fromEntries(site.rates.value)).toEqual({ "USD/EUR": 0.8, "USD/USDT": 1.01, "USDC/USD": 1 });
});

test("a broker's currency that 2.0 stored is not taken for the user's choice", () => {
  const unitOf = (value: Partial<Holding>) => upgraded({ table: "holdings", value }, 1).value.unit;
  expect(unitOf({ symbol: "SHEL.L", unit: "EUR", aliases: ["SHEL EUR"] })).toBeUndefined();
  expect(unitOf({ symbol: "CSPX.L", unit: "USD" })).toBe("USD");
  expect(unitOf({ symbol: "VUSA.L", unit: "GBP", aliases: ["VUSA GBP"] })).toBe("GBP");
});

test("a holding that is typed as a copy's whole name takes that copy's prices", async () => {
  const site = await visit();
  for (const security of [1, 2]) await site.open([fileOf("data", security, 0, 60)]);
  const match = matcher({ listings: site.listings.value, isLive: false });
  expect(match({ symbol: "data (2)", quantity: 1 }).listing?.symbol).toBe("data (2)");
});
