import { datesAhead, isoDate } from "../../../web/src/prices/calendars";
import { notesOnPrices } from "../../../web/src/prices/notes";
import { ReadError, type ReadOptions } from "../../../web/src/prices/options";
import { readHistories } from "../../../web/src/prices/read/files";

const listed = (values: Float64Array) => Array.from(values, (value) => (Number.isNaN(value) ? null : value));

/** What reading a file comes to, for its first symbol, in the shape that the Python tests use too. */
export async function outcome(file: File, options: ReadOptions = {}): Promise<Record<string, unknown>> {
  try {
    const { symbols, piecesOf } = await readHistories([file], options);
    const [prices] = await piecesOf(symbols[0]);
    const { isin, name, kind, exchange, currency, lot } = prices.security;
    const { open, high, low, close, adjClose: adj_close, volume } = prices;
    const columns = Object.entries({ open, high, low, close, adj_close, volume });
    return {
      symbols,
      date: Array.from(prices.days, isoDate),
      ...Object.fromEntries(columns.map(([name, values]) => [name, listed(values)])),
      others: Object.fromEntries(
        Object.entries(prices.otherColumns ?? {}).map(([name, values]) => [name, listed(values)]),
      ),
      repairs: prices.repairs.map(({ kind, doubtful }) => kind + (doubtful ? "?" : "")),
      messages: prices.repairs.map(({ message }) => message),
      notes: notesOnPrices(prices).map(({ message }) => message),
      calendar: prices.security.exchange,
      security: { isin, name, kind, exchange, currency, lot },
      dividends: prices.security.dividends,
      ahead: datesAhead(prices, 20).days.map(isoDate),
    };
  } catch (error) {
    if (error instanceof ReadError) return { error: error.message, ask: error.question?.kind };
    throw error;
  }
}
