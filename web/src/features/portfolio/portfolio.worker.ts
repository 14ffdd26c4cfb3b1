import { expose } from "comlink";
import { type Question, ReadError } from "../../prices/read";
import { type Answers, type Found, readHoldings } from "./read";
import { simulate } from "./risk";

/** Plain data, since an error loses its fields on the way out of a worker. */
export type Read = Found | { message: string; question?: Question };

const work = {
  simulate,
  read: (file: File, answers: Answers): Promise<Read> =>
    readHoldings(file, answers).catch((error: Error) => ({
      message: error.message,
      question: error instanceof ReadError ? error.question : undefined,
    })),
};

export type Work = typeof work;
expose(work);
