import { expose, transfer } from "comlink";
import { columnsOf, type Prices } from "../../prices/prices";
import {
  type PriceBook,
  type Question,
  ReadError,
  readFiles,
  type ReadOptions,
  symbolOf,
} from "../../prices/read";
import { isTicker } from "../../prices/read/words";

/** Files with no more rows than this each, on average, are an exchange's one-day files. */
const ROWS_IN_A_DAY_FILE = 3;

/** `isNameless` files hold no symbol and are not named for one, so they may be parts of one history. */
export type Opened = { symbols: string[]; isNameless: boolean } | Refusal;
/** Each history is in pieces, one from each file, which are yet to be joined. */
export type Taken = { histories: Prices[][]; refusals: Refusal[] };

/** Plain data, since an error loses its fields on the way out of a worker. */
export interface Refusal {
  message: string;
  question?: Question;
}

const refusal = (error: unknown): Refusal => ({
  message: error instanceof Error ? error.message : String(error),
  question: error instanceof ReadError ? error.question : undefined,
});

/**
 * Whether a name may be a symbol. A ticker in lower case is short, where a name such as "download" or
 * "history" is not.
 */
const couldBeTicker = (name: string) => isTicker(/^.{1,5}(\.|$)/.test(name) ? name.toUpperCase() : name);

/** Several files that are named in lower case, or for a year, may well be parts of one history. */
const isOwnTicker = (name: string) => isTicker(name) && !/(19|20)\d\d/.test(name);

let opened: { files: File[]; options: ReadOptions; book: PriceBook };
let fileByFile: Promise<PriceBook[]> | undefined;

/** Long files may have been saved either side of a split, or be of two securities, so each is read alone. */
async function piecesOf(symbol: string): Promise<Prices[]> {
  const { files, options, book } = opened;
  try {
    const whole = book.prices(symbol);
    if (files.length === 1 || whole.days.length <= ROWS_IN_A_DAY_FILE * files.length) return [whole];
  } catch (error) {
    if (files.length === 1) throw error;
  }
  fileByFile ??= Promise.all(files.map((file) => readFiles([file], options)));
  return (await fileByFile).flatMap((own) => (own.symbols.includes(symbol) ? own.prices(symbol) : []));
}

const reader = {
  async open(files: File[], options: ReadOptions): Promise<Opened> {
    try {
      const book = await readFiles(files, options);
      const { symbols } = book;
      const fileNames = new Set(files.map((file) => symbolOf(file.name)));
      const areTickers = symbols.every(symbols.length > 1 ? isOwnTicker : couldBeTicker);
      const isNameless = !areTickers && symbols.every((symbol) => fileNames.has(symbol));
      opened = { files, options, book };
      return { symbols, isNameless };
    } catch (error) {
      return refusal(error);
    }
  },

  async take(symbols: string[]): Promise<Taken> {
    const [histories, refusals]: [Prices[][], Refusal[]] = [[], []];
    for (const symbol of symbols) {
      await piecesOf(symbol).then(
        (pieces) => histories.push(pieces),
        (error: unknown) => refusals.push(refusal(error)),
      );
    }
    // Handed over, since a copy of a large file's rows would be the most that the tab ever holds.
    const buffers = histories.flat().flatMap((prices) => columnsOf(prices).map(({ buffer }) => buffer));
    return transfer({ histories, refusals }, [...new Set(buffers)]);
  },

  /** Nameless files, as the pieces of one history. It takes the name `symbol`, if there is one. */
  async takeAsOne(symbol?: string): Promise<Taken> {
    const { files, options, book } = opened;
    const isRead = files.length === 1 && !symbol;
    const books = isRead
      ? [book]
      : await Promise.all(files.map((file) => readFiles([file], { ...options, symbol })));
    return { histories: [books.map((own) => own.prices(own.symbols[0]))], refusals: [] };
  },
};

export type Reader = typeof reader;
expose(reader);
