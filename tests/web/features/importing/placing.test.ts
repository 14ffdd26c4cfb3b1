import { expect, test } from "vitest";
import { place, type Surroundings } from "../../../../web/src/features/importing/placing";
import { dayNumber, weekday } from "../../../../web/src/prices/calendars";
import { clean } from "../../../../web/src/prices/clean";
import type { Prices } from "../../../../web/src/prices/prices";

const DAYS = Array.from({ length: 400 }, (_, i) => dayNumber("2022-01-03") + i).filter(
  (day) => weekday(day) < 5,
);

/** Rows `from` up to `to` of a wavy security. Another `seed` is another security. */
function rows(symbol: string, from: number, to: number, { seed = 1, scale = 1, bars = false } = {}): Prices {
  const closes = DAYS.map((_, row) =>
    Number((scale * (100 + 2 * Math.sin(seed * row) + row / 9)).toFixed(2)),
  );
  const close = closes.slice(from, to);
  const range = bars ? { high: close.map((price) => price + 1), low: close.map((price) => price - 1) } : {};
  return clean(symbol, { days: DAYS.slice(from, to), close, ...range });
}

const among = (stored: Prices[], more: Partial<Surroundings> = {}): Surroundings => ({
  find: async (symbol) => stored.find((prices) => prices.symbol === symbol),
  ...more,
});
const lengths = ({ changed }: { changed: Prices[] }) =>
  Object.fromEntries(changed.map(({ symbol, days }) => [symbol, days.length]));

test("newer closes join a full history, and take nothing from it", async () => {
  const placing = await place([[rows("A", 40, 70)]], among([rows("A", 0, 60, { bars: true })]));
  expect(lengths(placing)).toEqual({ A: 70 });
  expect(placing.changed[0].high[59]).toBe(placing.changed[0].close[59] + 1);
  expect(placing.notes.join()).toContain("10 rows added");
});

test("another security of the same name stands beside the first, and is found there again", async () => {
  const [first, second] = [rows("data", 0, 60), rows("data", 0, 60, { seed: 2 })];
  const placing = await place([[second]], among([first]));
  expect(lengths(placing)).toEqual({ "data (2)": 60 });
  const again = await place([[second]], among([first, ...placing.changed]));
  expect([again.symbols, again.changed]).toEqual([["data (2)"], []]);
});

test("files of one history join in any order, and those of two stay apart", async () => {
  const years = [rows("acme_2023", 20, 40), rows("acme_2024", 40, 60), rows("acme_2022", 0, 20)];
  expect(lengths(await place([years], among([])))).toEqual({ acme: 60 });
  const two = [rows("apples", 0, 60), rows("oranges", 0, 60, { seed: 2 })];
  expect(lengths(await place([two], among([])))).toEqual({ apples: 60, oranges: 60 });
});

test("a step between two files is asked about, and the answer joins them", async () => {
  const [stored, later] = [[rows("A", 0, 40)], rows("A", 40, 80, { scale: 0.25 })];
  const asked = await place([[later]], among(stored));
  expect([lengths(asked), asked.doubt?.answers]).toEqual([{ "A (2)": 40 }, ["split", "as-is"]]);
  const [{ adjClose }] = (await place([[later]], among(stored, { join: "split" }))).changed;
  expect(adjClose[40] / adjClose[39]).toBeCloseTo(1, 1);
});

test("a few rows continue the symbol on the page, unless they name another or come long after it", async () => {
  const open = rows("OPEN", 0, 60);
  const placed = (few: Prices, isNameless: boolean) => place([[few]], among([], { open, isNameless }));
  expect(lengths(await placed(rows("Pasted table", 59, 63), true))).toEqual({ OPEN: 63 });
  expect(lengths(await placed(rows("open", 60, 61), false))).toEqual({ OPEN: 61 });
  for (const refused of [await placed(rows("OTHER", 60, 63), false), await placed(rows("x", 200, 203), true)])
    expect([refused.changed, refused.tooFew[0].message]).toEqual([
      [],
      expect.stringContaining("at least 30 rows"),
    ]);
});
