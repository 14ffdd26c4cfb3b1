import { expose } from "comlink";
import type { Imported } from "../data/imported";
import { type PriceBook, type Question, ReadError, readFiles, type ReadOptions } from "../data/read";
import { checkLength } from "../engine/windows";

export type Opened = { symbols: string[] } | Refusal;
export type Taken = { entries: Imported[]; refusals: Refusal[] };

/** Plain data, since an error loses its fields on the way out of a worker. */
export interface Refusal {
  message: string;
  question?: Question;
}

const refusal = (error: unknown): Refusal => ({
  message: error instanceof Error ? error.message : String(error),
  question: error instanceof ReadError ? error.question : undefined,
});

let book: (splits: Imported["splits"]) => Promise<PriceBook>;

async function importOf(symbol: string): Promise<Imported> {
  const auto = (await book("auto")).prices(symbol);
  checkLength(auto);
  if (!auto.repairs.some(({ doubtful }) => doubtful)) return { readings: { auto }, splits: "auto" };
  const [undo, keep] = [(await book("undo")).prices(symbol), (await book("keep")).prices(symbol)];
  return { readings: { auto, undo, keep }, splits: "auto" };
}

const reader = {
  async open(files: File[], options: ReadOptions): Promise<Opened> {
    const books: Partial<Record<Imported["splits"], Promise<PriceBook>>> = {};
    book = (splits) => (books[splits] ??= readFiles(files, { ...options, splits }));
    return book("auto").then(({ symbols }) => ({ symbols }), refusal);
  },

  async take(symbols: string[]): Promise<Taken> {
    const taken: Taken = { entries: [], refusals: [] };
    for (const symbol of symbols) {
      await importOf(symbol).then(
        (entry) => taken.entries.push(entry),
        (error) => taken.refusals.push(refusal(error)),
      );
    }
    return taken;
  },
};

export type Reader = typeof reader;
expose(reader);
