import { expose } from "comlink";
import type { Prices } from "../../prices/prices";
import {
  type PriceBook,
  type Question,
  ReadError,
  readFiles,
  type ReadOptions,
  symbolOf,
} from "../../prices/read";
import { isTicker } from "../../prices/read/words";
import { checkLength } from "../../forecasts/windows";

export type Opened = { symbols: string[]; isNameless: boolean } | Refusal;
export type Taken = { entries: Prices[]; refusals: Refusal[] };

/** Plain data, since an error loses its fields on the way out of a worker. */
export interface Refusal {
  message: string;
  question?: Question;
  /** Prices that were read well, and are too few. */
  tooFew?: Prices;
}

const refusal = (error: unknown): Refusal => ({
  message: error instanceof Error ? error.message : String(error),
  question: error instanceof ReadError ? error.question : undefined,
});

/** A ticker in lower case is short, where a name such as "download" or "history" is not. */
const couldBeTicker = (name: string) => isTicker(/^.{1,5}(\.|$)/.test(name) ? name.toUpperCase() : name);

let book: PriceBook;

const reader = {
  async open(files: File[], options: ReadOptions): Promise<Opened> {
    try {
      book = await readFiles(files, options);
      const [symbol] = book.symbols;
      const isFileName = files.some((file) => symbolOf(file.name) === symbol);
      return { symbols: book.symbols, isNameless: isFileName && !couldBeTicker(symbol) };
    } catch (error) {
      return refusal(error);
    }
  },

  take(symbols: string[]): Taken {
    const taken: Taken = { entries: [], refusals: [] };
    for (const symbol of symbols) {
      let prices: Prices | undefined;
      try {
        prices = book.prices(symbol);
        checkLength(prices);
        taken.entries.push(prices);
      } catch (error) {
        taken.refusals.push({ ...refusal(error), tooFew: prices });
      }
    }
    return taken;
  },
};

export type Reader = typeof reader;
expose(reader);
