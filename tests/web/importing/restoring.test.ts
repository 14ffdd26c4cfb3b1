import { stringify } from "devalue";
import { expect, test } from "vitest";
import { closesOf, DAYS, fileOf, visit } from "../store/device";

const OLDER_PLAN = { entry: 100, stop: 90, target: 110, from: "2022-03-01", until: "2022-04-01" };
const PLAN = { ...OLDER_PLAN, symbol: "data" };

/** What 2.0 stored for a file, with its facts among the columns and no id. */
function olderFile(symbol: string, security: number, rows: number) {
  const [close, unknown] = [
    Float64Array.from(closesOf(security).slice(0, rows)),
    new Float64Array(rows).fill(NaN),
  ];
  const about = { symbol, name: "", currency: "", calendar: "", source: `${symbol}.csv`, repairs: [] };
  const bars = { close, adjClose: close, open: unknown, high: unknown, low: unknown, volume: unknown };
  return {
    table: "prices",
    key: symbol,
    value: { ...about, ...bars, days: Int32Array.from(DAYS.slice(0, rows)) },
  };
}

const olderBackup = (entries: object[]) =>
  new File([`{"tickercastBackup":1,"entries":${stringify(entries)}}`], "backup.json");

test("a backup from 2.0 brings each note to its own security, whatever has its name here", async () => {
  const site = await visit([{ symbol: "PUB", id: "p", security: 0, rows: 100 }]);
  await site.open([fileOf("data", 2, 0, 60)]);
  await site.setRate("EUR", "USD", 2);
  const said = await site.restoreBackup(
    olderBackup([
      olderFile("data", 1, 60),
      olderFile("VOD.L", 3, 60),
      olderFile("PUB", 0, 101),
      { table: "plans", key: "file data", value: OLDER_PLAN },
      { table: "stars", key: "site PUB", value: { openedAt: 1 } },
      { table: "holdings", key: "DATA", value: { symbol: "data", quantity: 3 } },
      { table: "rates", key: "USD/EUR", value: 0.9 },
    ]),
  );
  await site.settle();

  expect(await site.lengths()).toEqual({ data: 60, "data (2)": 60, "VOD.L": 60, PUB: 101 });
  expect(site.followed.value.map(({ symbol }) => symbol)).toEqual(["data (2)", "PUB"]);
  expect(site.plansOf(site.listing("data (2)"))).toEqual([PLAN]);
  expect(site.listing("VOD.L").currency).toBe("GBp");
  expect(site.holdings.value).toMatchObject([{ quantity: 3, securityId: site.listing("data (2)").id }]);
  expect([...site.typedRates.value]).toEqual([["USD/EUR", 0.9]]);
  expect(said).toMatchObject({ notes: expect.arrayContaining([expect.stringContaining("exchange rates")]) });
});

test("plans that are saved in one moment, or come from a backup, add to those that are here", async () => {
  const site = await visit([{ symbol: "PUB", id: "p", security: 0, rows: 100 }]);
  const [listing, plans] = [site.listing("PUB"), [91, 92, 93].map((stop) => ({ ...PLAN, stop }))];
  await Promise.all([site.savePlan(listing, plans[0]), site.savePlan(listing, plans[1])]);
  const backup = await site.backUp();
  const closed = { ...plans[0], exit: { date: "2022-03-10", price: 105 } };
  await Promise.all([
    site.savePlan(listing, closed),
    site.deletePlan(listing, plans[1]),
    site.savePlan(listing, plans[2]),
  ]);
  const said = await site.restoreBackup(backup);
  expect(site.plansOf(listing)).toEqual([closed, plans[2], plans[1]]);
  expect(said).toMatchObject({ notes: [expect.stringContaining("Restored")] });
});

test("a backup that changes nothing says so, and leaves nothing to undo", async () => {
  const site = await visit();
  await site.open([fileOf("A", 1, 0, 60)]);
  await site.savePlan(site.listing("A"), PLAN);
  const undos = await site.readKeys(site.UNDO_TABLE);
  const said = await site.restoreBackup(await site.backUp());
  expect(said).toMatchObject({ notes: [expect.any(String), expect.stringContaining("already had")] });
  expect(await site.readKeys(site.UNDO_TABLE)).toEqual(undos);
});
