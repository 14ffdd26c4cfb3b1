import { expose, transfer } from "comlink";
import type { Chain } from "../prices/chain";
import { columnsOf, type Prices } from "../prices/prices";
import { type Question, ReadError, type ReadOptions } from "../prices/options";
import { holdsChain, readChains } from "../prices/read/chains";
import { type Histories, readHistories } from "../prices/read/files";

/** `isNameless` files hold no symbol and are not named for one, so they may be parts of one history. */
export type OpenResult = { symbols: string[]; isNameless: boolean } | { chains: Chain[] } | Refusal;
/** Each history is in pieces, one from each file, which are yet to be joined. */
export type ReadResult = { histories: Prices[][]; refusals: Refusal[] };

/** Plain data, since an error loses its fields on the way out of a worker. */
export interface Refusal {
  message: string;
  question?: Question;
}

const refusal = (error: unknown): Refusal => ({
  message: error instanceof Error ? error.message : String(error),
  question: error instanceof ReadError ? error.question : undefined,
});

let opened: Histories;

const reader = {
  async open(files: File[], options: ReadOptions): Promise<OpenResult> {
    try {
      opened = await readHistories(files, options);
      return { symbols: opened.symbols, isNameless: opened.isNameless };
    } catch (error) {
      const isChain = files.length === 1 && (await holdsChain(files[0]));
      return isChain ? readChains(files[0], options).then((chains) => ({ chains }), refusal) : refusal(error);
    }
  },

  async take(symbols: string[]): Promise<ReadResult> {
    const [histories, refusals]: [Prices[][], Refusal[]] = [[], []];
    for (const symbol of symbols) {
      await opened.piecesOf(symbol).then(
        (pieces) => histories.push(pieces),
        (error: unknown) => refusals.push(refusal(error)),
      );
    }
    // Handed over, since a copy of a large file's rows would be the most that the tab ever holds.
    const buffers = histories.flat().flatMap((prices) => columnsOf(prices).map(({ buffer }) => buffer));
    return transfer({ histories, refusals }, [...new Set(buffers)]);
  },

  /** Nameless files, as the pieces of one history. It takes the name `symbol`, if there is one. */
  async takeAsOne(symbol?: string): Promise<ReadResult> {
    return { histories: [await opened.asOne(symbol)], refusals: [] };
  },
};

export type Reader = typeof reader;
expose(reader);
