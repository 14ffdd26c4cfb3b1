/**
 * Read the files that someone opens together into each symbol's histories. The twin of prices/read/files.py.
 */
import type { ReadOptions } from "../options";
import type { Prices } from "../prices";
import { readFiles } from ".";
import type { PricePanel } from "./panel";
import { symbolOfFile } from "./tickers";
import { isTicker } from "./vocabulary";

/** Files with no more rows than this each, on average, are an exchange's one-day files. */
const ROWS_IN_A_DAY_FILE = 3;

export interface Histories {
  symbols: string[];
  /** The files hold no symbol and are not named for one, so they may be parts of one history. */
  isNameless: boolean;
  /** A symbol's prices in pieces, one from each file, which are yet to be joined. */
  piecesOf(symbol: string): Promise<Prices[]>;
  /** Nameless files, as the pieces of one history. It takes the name `symbol`, if there is one. */
  asOne(symbol?: string): Promise<Prices[]>;
}

/**
 * Whether a name may be a symbol. A ticker in lower case is short, where a name such as "download" or
 * "history" is not.
 */
const couldBeTicker = (name: string) => isTicker(/^.{1,5}(\.|$)/.test(name) ? name.toUpperCase() : name);

/** Several files that are named in lower case, or for a year, may well be parts of one history. */
const isOwnTicker = (name: string) => isTicker(name) && !/(19|20)\d\d/.test(name);

export async function readHistories(files: File[], options: ReadOptions): Promise<Histories> {
  const together = await readFiles(files, options);
  const { symbols } = together;
  const fileNames = new Set(files.map((file) => symbolOfFile(file.name)));
  const areTickers = symbols.every(symbols.length > 1 ? isOwnTicker : couldBeTicker);
  const readEach = (own: ReadOptions) => Promise.all(files.map((file) => readFiles([file], own)));
  let fileByFile: Promise<PricePanel[]> | undefined;

  return {
    symbols,
    isNameless: !areTickers && symbols.every((symbol) => fileNames.has(symbol)),
    async piecesOf(symbol) {
      try {
        const whole = together.prices(symbol);
        if (files.length === 1 || whole.days.length <= ROWS_IN_A_DAY_FILE * files.length) return [whole];
      } catch (error) {
        if (files.length === 1) throw error;
      }
      // Long files may have been saved either side of a split, or be of two securities.
      fileByFile ??= readEach(options);
      return (await fileByFile).flatMap((own) => (own.symbols.includes(symbol) ? own.prices(symbol) : []));
    },
    async asOne(symbol) {
      const panels = files.length === 1 && !symbol ? [together] : await readEach({ ...options, symbol });
      return panels.map((own) => own.prices(own.symbols[0]));
    },
  };
}
