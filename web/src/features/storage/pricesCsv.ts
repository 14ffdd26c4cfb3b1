import type { Prices } from "../../prices/prices";
import { csvOf } from "../../ui/download";
import { isoDate } from "../../ui/format";

const HEADER = ["symbol", "date", "open", "high", "low", "close", "adj_close", "volume", "name", "currency"];

/** One file that this site, or `tickercast import`, reads back, with the other columns that came with the prices. */
export function pricesCsv(histories: Prices[]): Blob {
  const others = [...new Set(histories.flatMap(({ otherColumns = {} }) => Object.keys(otherColumns)))];
  // A part for each symbol, so that the cells of all are never in memory together.
  const parts = histories.map(({ symbol, security, days, otherColumns, ...bars }) =>
    csvOf(
      Array.from(days, (day, row) => [
        symbol,
        isoDate(day),
        ...[bars.open, bars.high, bars.low, bars.close, bars.adjClose, bars.volume].map(
          (column) => column[row],
        ),
        security.name,
        security.currency,
        ...others.map((header) => otherColumns?.[header]?.[row] ?? NaN),
      ]),
    ),
  );
  return new Blob([csvOf([[...HEADER, ...others]]), ...parts], { type: "text/csv" });
}
