/** What a column may hold, in the order that a mapping form offers. The first and `close` are needed. */
export const ROLES = ["date", "close", "open", "high", "low", "adj_close", "volume", "symbol"] as const;
export type Role = (typeof ROLES)[number];

/** What a user may say about a file. */
export interface ReadOptions {
  /** The one to take from a file of many, or the name for a file that gives none. */
  symbol?: string;
  /** yyyy-mm-dd. Later rows are cut before anything is cleaned. */
  asOf?: string;
  /** How to read 01/02/2024, for a file that doesn't show it. */
  dayFirst?: boolean;
  /** The decimal mark, for a file that doesn't show it. */
  decimal?: "." | ",";
  /** Headers, or positions from 1, by what they hold: `{ date: "When", close: 3 }`. */
  columns?: Partial<Record<Role, string | number>>;
  /** A jump that could be a split or a real move: go by the evidence, `undo` it, or `keep` it. */
  splits?: "auto" | "undo" | "keep";
}

/** What to ask the user. `kind` is the option that takes the answer. Plain data, so it can leave a worker. */
export type Question =
  | { kind: "dayFirst"; example: string }
  | { kind: "decimal"; example: string }
  | { kind: "columns"; headers: string[]; samples: string[][] };

/** Something that the user can put right. The message is shown as it is. */
export class ReadError extends Error {
  constructor(
    message: string,
    readonly question?: Question,
  ) {
    super(message);
  }
}
