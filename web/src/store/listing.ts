/** A symbol that can be opened. A sample or a file never stands in for a published symbol of its name. */
export interface Listing {
  symbol: string;
  from: "site" | "sample" | "file";
  name: string;
  currency: string;
  /** The date of its last price. */
  last: string;
  /** Its whole history, unless it is imported. */
  file?: string;
  /** Its recent history, in one file with that of other symbols. */
  recent?: string;
}

export type ListingId = Pick<Listing, "symbol" | "from">;

/** The key, in any table, of what the user has noted about a listing. It follows a file that is renamed. */
export const keyOf = ({ symbol, from }: ListingId): string => `${from} ${symbol}`;

/** The part of an address that names a listing. */
export const paramsOf = ({ symbol, from }: ListingId) => ({
  symbol,
  from: from === "site" ? undefined : from,
});
