/** The reading of real Parquet files in ranges is tested in tests/browser/live/test_keyless.py. */
import { afterEach, expect, test, vi } from "vitest";
import { dayNumber, isoDate, weekday } from "../../../web/src/prices/calendars";
import { download } from "../../../web/src/sources";
import { rowsOf } from "../../../web/src/sources/parquet";
import { requestsWith } from "../../../web/src/sources/request";

vi.mock("../../../web/src/sources/parquet", { spy: true });
afterEach(() => void (vi.useRealTimers(), vi.resetAllMocks()));

const DAYS = Array.from({ length: 400 }, (_, i) => dayNumber("2023-02-02") + i).filter(
  (day) => weekday(day) < 5,
);
const BARS = DAYS.map((day) => ({ report_date: isoDate(day), close: 100 + Math.sin(day), volume: 1000n }));
const closeOn = (date: string) => BARS[DAYS.indexOf(dayNumber(date))].close;

async function fetched(tables: { bars?: object[]; dividends?: object[]; splits?: object[] }, known = {}) {
  const { bars = BARS, dividends = [], splits = [] } = tables;
  vi.mocked(rowsOf).mockImplementation(async (_, { path }) =>
    path.includes("dividend") ? dividends : path.includes("split") ? splits : bars,
  );
  const connection = { ...requestsWith(async () => Response.json({})), mayPage: async () => true, known };
  return download({ service: "Defeat Beta", symbol: "ACME" }, connection);
}

test("dividends become the security's, stay in the quoted close and are added back for the model", async () => {
  const paid = { "2020-01-02": 9, "2023-06-15": 0.5, "2023-12-16": 0.75, "2024-06-14": 2 };
  const dividends = Object.entries(paid).map(([report_date, amount]) => ({ report_date, amount }));
  const { prices } = await fetched({ bars: BARS.toReversed(), dividends });
  expect(prices.security.dividends).toEqual([
    { date: "2023-06-15", amount: 0.5 },
    { date: "2023-12-18", amount: 0.75 },
  ]);
  expect([...prices.close]).toEqual(BARS.map(({ close }) => close));
  const kept = (1 - 0.5 / closeOn("2023-06-14")) * (1 - 0.75 / closeOn("2023-12-15"));
  expect(prices.adjClose[0] / prices.close[0]).toBeCloseTo(kept, 12);
  expect(prices.adjClose.at(-1)).toBe(prices.close.at(-1));
});

test("a stock with no payments pays none, but a fund's may only be missing", async () => {
  expect((await fetched({})).prices.security.dividends).toEqual([]);
  expect((await fetched({}, { kind: "fund" })).prices.security.dividends).toBeNull();
});

test("a split is undone only where the prices still show it", async () => {
  const splits = [{ report_date: "2024-02-01", split_factor: "4:1" }];
  const asQuoted = BARS.map((bar) => ({
    ...bar,
    close: bar.close * (bar.report_date < "2024-02-01" ? 4 : 1),
  }));
  for (const bars of [BARS, asQuoted])
    expect((await fetched({ bars, splits })).prices.adjClose[0]).toBeCloseTo(BARS[0].close, 9);
});

test("an unfinished day is left out, and the next is due after the night's update", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2024-03-07T16:00Z") });
  const { prices, dueAt } = await fetched({});
  expect([isoDate(Math.max(...prices.days)), new Date(dueAt)]).toEqual([
    "2024-03-06",
    new Date("2024-03-08T06:30Z"),
  ]);
});

test.each([
  [{ bars: [] }, "lacking"],
  [{ bars: [{ report_date: "2024-01-02", last: 1 }] }, "down"],
  [{ dividends: [{ report_date: "2024-01-02", cash: 1 }] }, "down"],
  [{ dividends: [{ ex_date: "2024-01-02", amount: 1 }] }, "down"],
])("%j means %s", (tables, kind) => expect(fetched(tables)).rejects.toMatchObject({ kind }));

test("the body of a reply that ignores the range is never read", async () => {
  const [pull, cancel] = [vi.fn(), vi.fn()];
  const send = async () => new Response(new ReadableStream({ pull, cancel }, { highWaterMark: 0 }));
  await expect(rowsOf("ACME", { path: "prices.parquet", size: 476e6 }, send)).rejects.toThrow("200");
  expect([pull.mock.calls.length, cancel.mock.calls.length]).toEqual([0, 1]);
});
