import { expect, test } from "vitest";
import { pricesCsv } from "../../../../web/src/features/storage/pricesCsv";
import { isoDate } from "../../../../web/src/prices/calendars";
import { readFiles } from "../../../../web/src/prices/read";
import { weekdays } from "../../risk/madeUp";

async function read(name: string, content: BlobPart) {
  const book = await readFiles([new File([content], name)]);
  return book.symbols.map(book.prices);
}

function file(symbol: string, header: string, cell: (row: number) => string) {
  const rows = Array.from(weekdays(40), (day, row) => `${isoDate(day)},${50 + (row % 7)},${cell(row)}`);
  return read(`${symbol}.csv`, [`Date,Close,${header}`, ...rows].join("\n"));
}

test("exported prices read back whole, each symbol with its own other columns", async () => {
  const histories = [
    ...(await file("AAA", "RSI,Mood", (row) => `${30 + row},${row % 3 ? -row / 8 : ""}`)),
    ...(await file("BBB", '"Flow, net"', (row) => `${row * 1e-7}`)),
  ];
  expect(histories.map(({ otherColumns = {} }) => Object.keys(otherColumns))).toEqual([
    ["RSI", "Mood"],
    ["Flow, net"],
  ]);

  const back = await read("prices.csv", pricesCsv(histories));

  expect(back).toEqual(histories.map((prices) => ({ ...prices, source: back[0].source })));
});
