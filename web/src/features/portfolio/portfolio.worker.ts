import { expose } from "comlink";
import { type Question, ReadError } from "../../prices/read";
import { holdsChain } from "../../prices/read/chains";
import type { Asset } from "../../risk/assets";
import { drawsOf } from "../../risk/copula";
import { pastOf } from "../../risk/past";
import type { PriceSeries } from "../../risk/series";
import { type Answers, type Found, readHoldings } from "./read";

/** Plain data, since an error loses its fields on the way out of a worker. */
export type Read = Found | { message: string; question?: Question };

const work = {
  simulate: (assets: Asset[], origin: number, market: PriceSeries) => ({
    draws: drawsOf(assets, origin),
    past: pastOf(assets, market),
  }),
  read: (file: File, answers: Answers): Promise<Read> =>
    readHoldings(file, answers).catch((error: Error) => ({
      message: error.message,
      question: error instanceof ReadError ? error.question : undefined,
    })),
  holdsChain,
};

export type Work = typeof work;
expose(work);
