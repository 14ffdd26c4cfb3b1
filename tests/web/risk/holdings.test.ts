import { expect, test } from "vitest";
import { closeOfTodaysShare } from "../../../web/src/risk/series";
import { cash, identified, withEarlierChoices } from "../../../web/src/risk/holdings";

const isin = { symbol: "US1912161007", name: "COCA-COLA CO", quantity: 5 };
const inCanada = { symbol: "T", quantity: 1, quote: { price: 24, unit: "CAD" } };

test("what the user said of an import holds for the next one", () => {
  const held = [
    identified(isin, { symbol: "KO", usesSample: true }),
    identified(inCanada, { symbol: "T.TO" }),
    identified(cash(9, ""), cash(0, "EUR")),
    { symbol: "MINE", quantity: 1, unit: "CHF" },
  ];
  const next = [{ ...isin, name: "", quantity: 8 }, inCanada, cash(70, ""), { symbol: "mine", quantity: 2 }];
  expect(withEarlierChoices(withEarlierChoices(next, held), [])).toMatchObject([
    { symbol: "KO", quantity: 8, usesSample: true },
    { symbol: "T.TO" },
    cash(70, "EUR"),
    { quantity: 2, unit: "CHF" },
  ]);
  const inNewYork = { ...inCanada, quote: { price: 17, unit: "USD" } };
  expect(withEarlierChoices([inNewYork], held)[0].symbol).toBe("T");
});

test("an ISIN finds a holding that was matched before aliases were stored", () => {
  expect(withEarlierChoices([isin], [{ ...isin, symbol: "KO" }])[0].symbol).toBe("KO");
});

test("an earlier day is valued at its quoted close, whatever dividends and splits came after", () => {
  const prices = { close: Float64Array.of(100, 98, 49), adjClose: Float64Array.of(49, 49, 49) };
  expect([0, 1, 2].map((row) => closeOfTodaysShare(prices, row))).toEqual([50, 49, 49]);
});
