import { expect, test } from "vitest";
import { isoDate } from "../../../web/src/prices/calendars";
import { closesOf, DAYS, fileOf, type Site, visit } from "../store/device";

const PLAN = { symbol: "data", entry: 100, stop: 90, target: 110, from: "2022-03-01", until: "2022-04-01" };
const PUBLISHED = { symbol: "PUB", id: "p", security: 0, rows: 100 };
const SAMPLE = { symbol: "OLD", from: "sample" as const, security: 1, rows: 60 };

type Outcome = Awaited<ReturnType<Site["open"]>>;
const offersOf = ({ next }: Outcome) => ("offers" in next && next.offers) || [];

/** Several securities' rows in one file, which names each. */
function tableOf(securities: Record<string, number>, from: number, to: number): File {
  const rows = Object.entries(securities).flatMap(([symbol, security]) =>
    closesOf(security)
      .map((close, row) => `${symbol},${isoDate(DAYS[row])},${close}`)
      .slice(from, to),
  );
  return new File([["symbol,date,close", ...rows].join("\n")], "table.csv");
}

test("rows find their security whatever the file is called, after a rename and after a split", async () => {
  const site = await visit();
  await site.open([fileOf("HistoricalData_1", 1, 0, 60)], { sought: "TSLA" });
  await site.savePlan(site.listing("TSLA"), PLAN);
  await site.open([fileOf("HistoricalData_2", 1, 1, 61)]);
  await site.renameImport("TSLA", "Tesla");
  await site.open([fileOf("TSLA", 1, 30, 70, 0.25)]);
  await site.open([fileOf("a part", 1, 5, 35)]);
  expect(await site.lengths()).toEqual({ Tesla: 70 });
  expect(site.plansOf(site.listing("Tesla"))).toEqual([PLAN]);
});

test("another security of the same name stands beside the first, and is found there again", async () => {
  const site = await visit();
  await site.open([fileOf("data", 1, 0, 60)]);
  expect(offersOf(await site.open([fileOf("DATA", 2, 0, 60)]))).toEqual([]);
  await site.open([fileOf("data", 2, 0, 61)]);
  expect(await site.lengths()).toEqual({ data: 60, "DATA (2)": 61 });
});

test("files of one history join in any order, and those of two stay apart", async () => {
  const site = await visit();
  await site.open([
    fileOf("acme_2023", 1, 20, 40),
    fileOf("acme_2024", 1, 40, 60),
    fileOf("acme_2022", 1, 0, 20),
  ]);
  await site.open([fileOf("apples", 2, 0, 60), fileOf("oranges", 3, 0, 60)]);
  expect(await site.lengths()).toEqual({ acme: 60, apples: 60, oranges: 60 });
});

test.each([
  [1, ["as they are"]],
  [0.25, ["split", "as they are"]],
])(
  "histories with no shared day, at a scale of %d, are joined only when the user says so",
  async (scale, answers) => {
    const site = await visit();
    await site.open([fileOf("A", 1, 0, 40)]);
    const offers = offersOf(await site.open([fileOf("A", 1, 40, 80, scale)]));
    expect(await site.lengths()).toEqual({ A: 40, "A (2)": 40 });
    expect(offers.map(({ label }) => label)).toEqual(
      answers.map((answer) => expect.stringContaining(answer)),
    );
    await offers[0].accept();
    expect(await site.lengths()).toEqual({ A: 80 });
    const { adjClose } = await site.loadPrices(site.listing("A"));
    expect(adjClose[40] / adjClose[39]).toBeCloseTo(1, 1);
  },
);

test("a few rows continue the symbol on the page, unless they name another or come long after it", async () => {
  const site = await visit();
  await site.open([fileOf("Pasted table", 2, 0, 60)]);
  await site.open([fileOf("OPEN", 1, 0, 60)]);
  const paste = (file: File) => site.open([file], { open: site.listing("OPEN") });
  await paste(fileOf("Pasted table", 1, 60, 61));
  await paste(fileOf("open", 1, 60, 63));
  for (const file of [fileOf("OTHER", 1, 63, 66), fileOf("some rows", 1, 200, 203)])
    expect((await paste(file)).next).toMatchObject({ message: expect.stringContaining("at least 30 rows") });
  expect(await site.lengths()).toEqual({ "Pasted table": 60, OPEN: 63 });
});

test("two symbols that a file lists stay two, even with the same prices", async () => {
  const site = await visit();
  await site.open([fileOf("A", 1, 0, 60)]);
  await site.open([tableOf({ B: 1, A: 1 }, 0, 70)]);
  await site.open([tableOf({ A: 1, B: 1 }, 70, 90)]);
  expect(await site.lengths()).toEqual({ A: 90, B: 90 });
});

test("a nameless file finds its symbol among hundreds, and downloads only that one", async () => {
  const site = await visit(
    Array.from({ length: 300 }, (_, i) => ({ symbol: `S${i}`, security: i, rows: 100 })),
  );
  expect((await site.open([fileOf("download", 123, 50, 101)])).symbol).toBe("S123");
  expect(site.asked).toEqual(["catalogue.json", "site/S123/123/100"]);
});

test("rows added to a published symbol are part of it, freeze nothing, and yield to the site's", async () => {
  let site = await visit([PUBLISHED]);
  const date = { first: "2022-06-01", last: "2022-06-01", time: "after" as const };
  await site.savePlan(site.listing("PUB"), PLAN);
  await site.changeEarnings(site.listing("PUB"), [date]);
  await site.open([fileOf("Pasted table", 0, 100, 103, 1.01)], { open: site.listing("PUB") });
  await site.changeEarnings(site.listing("PUB"), [], date);
  expect(site.listings.value).toEqual([site.findListing("PUB", "file")]);
  expect(site.plansOf(site.listing("PUB"))).toEqual([PLAN]);
  expect((await site.loadPrices(site.listing("PUB"))).security.earnings).toEqual([]);

  for (const rows of [101, 110]) {
    site = await visit([{ ...PUBLISHED, rows }], site.disk);
    const { close } = await site.loadPrices(site.listing("PUB"));
    expect([...close.subarray(0, rows)]).toEqual(closesOf(0).slice(0, rows));
    expect(close.length).toBe(Math.max(rows, 103));
  }
  await site.deleteImports(site.imported.value);
  expect(site.plansOf(site.listing("PUB"))).toEqual([PLAN]);
});

test("notes follow a published security to a new name or id, and never pass to another", async () => {
  const { disk, ...first } = await visit([PUBLISHED]);
  await first.savePlan(first.listing("PUB"), PLAN);
  for (const [change, plans] of [
    [{ symbol: "RENAMED" }, [PLAN]],
    [{ id: "of another company", security: 5 }, []],
    [{ id: "from a new home folder", rows: 120 }, [PLAN]],
  ] as const) {
    const site = await visit([{ ...PUBLISHED, ...change }], disk);
    expect(site.plansOf(site.listings.value[0])).toEqual(plans);
  }
});

test("a sample gives way, with its star, to own and then to published prices of its security alone", async () => {
  let site = await visit([SAMPLE]);
  await site.setStar(site.listing("OLD"), true);
  await site.open([fileOf("OLD", 2, 0, 90)]);
  expect(site.starred.value).toMatchObject([{ from: "sample" }]);
  await site.deleteImports(site.imported.value);

  await site.open([fileOf("download", 1, 20, 90)]);
  expect(site.starred.value).toMatchObject([{ symbol: "OLD", from: "file" }]);
  expect(site.listings.value).toEqual(site.starred.value);
  expect(site.findListing("OLD", "sample")?.from).toBe("sample");

  site = await visit([{ ...PUBLISHED, symbol: "OLD", security: 1 }, SAMPLE], site.disk);
  expect(site.starred.value).toMatchObject([{ id: "p", ownRows: "OLD" }]);
  expect(site.listings.value).toEqual(site.starred.value);
});

test("the same moves at another price are another security's, unless the name says otherwise", async () => {
  const site = await visit();
  await site.open([fileOf("A", 1, 0, 60)]);
  await site.open([fileOf("B", 1, 0, 61, 6.25)]);
  await site.open([fileOf("A", 1, 0, 62, 0.7)]);
  expect(await site.lengths()).toEqual({ A: 62, B: 61 });
});

test("undoing a deletion lists a security once, though it was opened again under another name", async () => {
  const site = await visit();
  await site.open([fileOf("A", 1, 0, 60)]);
  const { undoKey = "" } = await site.deleteImports([site.listing("A")]);
  await site.open([fileOf("download", 1, 0, 61)]);
  await site.undo(undoKey);
  expect(await site.lengths()).toEqual({ A: 60 });
});
