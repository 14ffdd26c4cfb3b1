import { expect, test, vi } from "vitest";
import { type Cell, downloadCsv } from "../../../web/src/ui/download";

async function saved(rows: Cell[][]): Promise<string> {
  const link = { href: "", click() {} };
  vi.stubGlobal("document", { createElement: () => link });
  downloadCsv("table.csv", rows);
  return (await fetch(link.href)).text();
}

test.each(["=1+1", "+A1", "-B", "@SUM(A1)", " =1"])("a spreadsheet will not run %j", async (text) => {
  expect(await saved([[text]])).toBe(`'${text}\n`);
});

test("numbers and symbols stay as they are, and separators are quoted", async () => {
  const rows = [
    [-0.5, NaN, "EURUSD=X"],
    ['a,"b"', "a;=1", "\t1"],
  ];
  expect(await saved(rows)).toBe(`-0.5,,EURUSD=X\n"a,""b""","a;=1","'\t1"\n`);
});
