import { expect, test, vi } from "vitest";
import { sorted } from "../../../web/src/features/watchlist/columns";
import { filtered } from "../../../web/src/features/watchlist/filters";
import type { Row } from "../../../web/src/features/watchlist/rows";
import { recentVolatility } from "../../../web/src/features/watchlist/volatility";
import { DAYS } from "../store/device";

vi.mock("../../../web/src/store/stars", () => ({
  isStarred: ({ symbol }: Row["listing"]) => symbol === "B",
}));
vi.mock("../../../web/src/store/yields", () => ({ typedYield: () => undefined }));

/** Closes whose log returns have these sizes, up and down by turns. */
function pricesOf(sizes: number[]) {
  let level = 0;
  const adjClose = Float64Array.from([0, ...sizes], (size, row) => Math.exp((level += size * (-1) ** row)));
  return { days: Int32Array.from(DAYS.slice(0, adjClose.length)), adjClose };
}

const days = (count: number, size: number) => Array<number>(count).fill(size);

test("volatility is that of the last 20 days, and is ranked in the past year alone", () => {
  const wild = recentVolatility(pricesOf([...days(50, 0.2), ...days(260, 0.01), ...days(20, 0.02)]));
  expect(wild).toEqual({ volatility: expect.closeTo(0.02 * Math.sqrt(252), 9), volatilityPercentile: 1 });
  const rising = Array.from({ length: 252 }, (_, day) => 0.01 + day / 10_000);
  const middling = recentVolatility(pricesOf([...rising, ...days(20, rising[126])]));
  expect(middling.volatilityPercentile).toBeCloseTo(0.47, 1);
  expect(recentVolatility(pricesOf(days(100, 0.01))).volatilityPercentile).toBeNaN();
});

test("filters narrow the rows together, and a sort puts those with no figure last", () => {
  // The last close is on Friday 7 January 2022.
  const forecast = { prices: { ...pricesOf(days(4, 0.01)), security: { exchange: "XNYS" } } };
  const rowOf = (
    symbol: string,
    weekMove: number,
    volatilityPercentile: number,
    date?: string,
    time?: string,
  ) =>
    ({
      ...{ listing: { symbol, name: "" }, forecast, weekMove, volatilityPercentile },
      earnings: date && { first: date, last: date, time },
    }) as unknown as Row;
  const rows = [
    rowOf("A", 0.1, NaN),
    rowOf("B", 0.1, 0.9, "2022-01-14", "after"),
    rowOf("C", -0.1, 0.1, "2022-01-13", "after"),
  ];
  const symbols = (some: Row[]) => some.map(({ listing }) => listing.symbol).join("");
  const found = (params: Record<string, string>) => symbols(filtered(rows, 5, params));
  expect([found({ earnings: "due" }), found({ earnings: "clear" })]).toEqual(["C", "AB"]);
  expect([found({ volatility: "low" }), found({ week: "up", volatility: "high" })]).toEqual(["C", "B"]);
  expect([found({ show: "starred" }), found({ filter: " c" }), found({ week: "constructor" })]).toEqual([
    "B",
    "C",
    "ABC",
  ]);
  expect(["earnings", "-volatility"].map((by) => symbols(sorted(rows, 5, by)))).toEqual(["CBA", "BCA"]);
});
