import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import type { Catalogue } from "../../../web/src/store/catalogue";
import { type Hosted, visit } from "../store/device";

const DIRECTORY = readFileSync("web/public/directory/symbols.txt", "utf8");

/** The search of a site with these symbols and settings, where Yahoo finds `entries`. */
async function searchOf(hosted: Hosted[] = [], settings: Partial<Catalogue> = {}, entries: object[] = []) {
  const { catalogue } = await visit(hosted);
  catalogue.value = { ...catalogue.value, ...settings };
  vi.stubGlobal("fetch", async (path: string) =>
    path === "api/search" ? Response.json({ entries }) : new Response(DIRECTORY),
  );
  const search = await import("../../../web/src/widgets/symbol/suggestions");
  const symbols = async (typed: string) => (await search.suggest(typed)).map(({ symbol }) => symbol);
  return { ...search, symbols };
}

afterEach(() => void vi.unstubAllGlobals());

const OBVIOUS = {
  TSLA: ["Tesla", "tes", "tsla", "$TSLA", "telsa", "tesla inc"],
  GOOGL: ["google", "alphabet"],
  META: ["facebook", "meta"],
  AMZN: ["amazon", "Amazon.com"],
  "BRK-B": ["brk.b", "BRK B", "brk/b", "brkb", "berkshire", "berkshire hathway"],
  "NESN.SW": ["nestle", "Nestlé", "nesn"],
  "BMW.DE": ["bmw"],
  "7203.T": ["7203"],
  TM: ["toyota"],
  SPY: ["s&p 500", "sp500", "S and P 500"],
  VTI: ["vanguard total"],
  "BTC-USD": ["bitcoin", "btc"],
  "EURUSD=X": ["eur/usd", "eurusd"],
  F: ["f", "ford"],
  T: ["at&t"],
  MCD: ["mcdonalds", "McDonald’s"],
  JPM: ["jp morgan", "chase"],
  JNJ: ["johnson and johnson"],
  KO: ["coca cola", "cocacola"],
  MSFT: ["micro", "microsoft corp"],
  NVDA: ["nvidea"],
};

test("the obvious answer comes first", async () => {
  const { symbols } = await searchOf();
  for (const [symbol, spellings] of Object.entries(OBVIOUS))
    for (const typed of spellings) expect.soft((await symbols(typed))[0], typed).toBe(symbol);
}, 30_000);

test("a ticker that the directory lacks is taken as typed, and a fund is told from a coin", async () => {
  const { symbols } = await searchOf();
  for (const typed of ["VGK", "VTSAX", "SOXL", "M&M.NS", "ETH-EUR", "ETHEUR", "SHEL.F", "SOL.US"])
    expect((await symbols(typed))[0]).toBe(typed);
  expect((await symbols("ltc")).slice(0, 2)).toEqual(["LTC-USD", "LTC.US"]);
});

test("a published symbol is listed once, and a sample comes after current prices", async () => {
  const hosted = { security: 1, rows: 100 };
  const { suggest } = await searchOf([
    { symbol: "GOOGL", ...hosted },
    { symbol: "AAPL", from: "sample", ...hosted },
  ]);
  expect(await suggest("google")).toMatchObject([{ id: "site GOOGL" }, { symbol: "GOOG" }]);
  expect(await suggest("aapl")).toMatchObject([{ from: "site" }, { from: "sample" }]);
});

test("where nothing can be fetched, a sample comes first", async () => {
  const sample: Hosted = { symbol: "AAPL", from: "sample", security: 1, rows: 100 };
  const { suggest } = await searchOf([sample], { liveServices: false });
  expect((await suggest("aapl"))[0].from).toBe("sample");
});

test("under `serve`, Yahoo adds what the directory lacks, and is not told of the user's own", async () => {
  const samsung = { symbol: "005930.KS", name: "Samsung Electronics", market: "Korea" };
  const own = { symbol: "MY PENSION", security: 1, rows: 100 };
  const { suggest, symbols, isWorthAsking, withYahoo } = await searchOf([own], { live: true }, [samsung]);
  expect((await symbols("s&p 500"))[0]).toBe("^GSPC");
  expect(isWorthAsking("samsung", await suggest("samsung"))).toBe(true);
  expect(await withYahoo("samsung", await suggest("samsung"))).toMatchObject([samsung]);
  expect(isWorthAsking("my pen", await suggest("my pen"))).toBe(false);
});

test("a ticker still works if the directory can't be had", async () => {
  const { symbols } = await searchOf();
  vi.stubGlobal("fetch", () => Promise.reject(new TypeError()));
  expect(await symbols("tsla")).toEqual(["TSLA"]);
});
