import { expect, test } from "vitest";
import { isoDate } from "../../../web/src/prices/calendars";
import { ReadError, readFiles, readSeries, type ReadOptions } from "../../../web/src/prices/read";
import cleaning from "../../cases/cleaning.json";
import reading from "../../cases/reading/files.json";
import { outcome } from "./outcome";

const cases = [...reading, ...cleaning];
const readText = (text: string, name: string) => readFiles([new File([text], name)]);

// Node writes only UTF-8. The Python tests save these cases in their encodings and run this reader on them.
test.each(cases)("$name", async ({ text, file, options, expect: expected }) => {
  const found = await outcome(new File([text], file ?? "demo.csv"), options as ReadOptions);
  for (const [key, value] of Object.entries(expected)) {
    if (key === "error") expect(found.error).toContain(value);
    else if (key === "security") expect(found[key]).toMatchObject(value);
    else if (key === "adj_close")
      expect(found[key]).toEqual(value.map((one: number) => expect.closeTo(one, 9)));
    else expect(found[key], String(found.error ?? key)).toEqual(value);
  }
});

test("one-day files join into histories", async () => {
  const day = (date: string, close: number) =>
    new File([`SC_CODE,CLOSE\n1,${close}\n2,9\n`], `EQ${date}.CSV`);
  const book = await readFiles([day("310124", 11), day("300124", 10)]);
  expect(book.symbols).toEqual(["1", "2"]);
  expect([...book.prices("1").close]).toEqual([10, 11]);
});

test("one bad symbol spoils no other", async () => {
  const book = await readText("symbol,date,close\nA,2024-01-30,0\nB,2024-01-30,5\n", "pasted");
  expect(() => book.prices("A")).toThrow(ReadError);
  expect([...book.prices("B").close]).toEqual([5]);
});

test("the question about columns carries what a form needs", async () => {
  const question = { kind: "columns", headers: ["When", "Foo", "Bar"], samples: [["2024-01-30", "1", "2"]] };
  await expect(readText("When,Foo,Bar\n2024-01-30,1,2\n", "pasted")).rejects.toMatchObject({ question });
});

test("an extra series may be negative, and each column is one", async () => {
  const series = await readSeries(
    new File(["date,mood,rate\n2024-01-01,-1,5%\n2024-02-01,0.5,4%\n"], "x.csv"),
  );
  expect(series.map(({ name, value }) => [name, ...value])).toEqual([
    ["mood", -1, 0.5],
    ["rate", 5, 4],
  ]);
});

test("50,000 rows are read, and one more is refused", async () => {
  const lines = Array.from({ length: 50_001 }, (_, row) => `${isoDate(row - 30_000)},${10 + (row % 2)}`);
  const read = async (rows: string[]) =>
    (await readText(["Date,Close", ...rows].join("\n"), "long")).prices("long");
  expect((await read(lines.slice(1))).days).toHaveLength(50_000);
  await expect(read(lines)).rejects.toThrow("50,000 rows");
});

test("a file past 100 MB is refused unread", async () => {
  await expect(readFiles([{ name: "huge.csv", size: 101 * 1024 ** 2 } as File])).rejects.toThrow("100 MB");
});
