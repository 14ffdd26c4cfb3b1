/** A symbol that can be opened. A sample or a file never stands in for a published symbol of its name. */
export interface Listing {
  /** Which security it is. A name is only a label, which may change or pass to another. */
  id: string;
  symbol: string;
  from: "site" | "sample" | "file";
  name: string;
  currency: string;
  isin?: string;
  /** The date of its last price. */
  last: string;
  /** Its whole history, unless it is imported. */
  file?: string;
  /** Its recent history, in one file with that of other symbols. */
  recent?: string;
  /** A few of its closes, by which new rows find it without every history being read. */
  fingerprint?: Float32Array;
  /** For a published symbol, the name under which the rows that the user added to it are stored. */
  ownRows?: string;
}

export type ListingId = Pick<Listing, "id" | "symbol" | "from">;

/** The key, in any table, of what the user has noted about a security. */
export const keyOf = ({ id }: Pick<Listing, "id">): string => id;

/** The id of a listing that was given none. Up to 2.0, it was the key of every listing. */
export const idByName = ({ symbol, from }: { symbol: string; from: string }): string => `${from} ${symbol}`;

/** The part of an address that names a listing. */
export const paramsOf = ({ symbol, from }: Pick<Listing, "symbol" | "from">) => ({
  symbol,
  from: from === "site" ? undefined : from,
});

/** A symbol is the same in any letter case, and a file of ^GSPC is usually called GSPC. */
export const spellingOf = (symbol: string): string => symbol.toUpperCase().replace(/^\^/, "");
