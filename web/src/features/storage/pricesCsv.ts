import type { Prices } from "../../prices/prices";
import { csvOf } from "../../ui/download";
import { isoDate } from "../../ui/format";

const HEADER = ["symbol", "date", "open", "high", "low", "close", "adj_close", "volume", "name", "currency"];

/** One file that this site, or `tickercast import`, reads back, with the other columns that came with the prices. */
export function pricesCsv(histories: Prices[]): Blob {
  const others = [...new Set(histories.flatMap(({ otherColumns = {} }) => Object.keys(otherColumns)))];
  // A part for each symbol, so that the cells of all are never in memory together.
  const parts = histories.map(({ symbol, security, days, otherColumns, ...bars }) => {
    // An adjusted close that equals the close would be read back as saying that it pays no dividend.
    const isCopy = !security.dividends && bars.adjClose.every((price, row) => price === bars.close[row]);
    const adjusted = isCopy ? [] : bars.adjClose;
    return csvOf(
      Array.from(days, (day, row) => [
        symbol,
        isoDate(day),
        ...[bars.open, bars.high, bars.low, bars.close, adjusted, bars.volume].map(
          (column) => column[row] ?? NaN,
        ),
        security.name,
        security.currency,
        ...others.map((header) => otherColumns?.[header]?.[row] ?? NaN),
      ]),
    );
  });
  return new Blob([csvOf([[...HEADER, ...others]]), ...parts], { type: "text/csv" });
}
