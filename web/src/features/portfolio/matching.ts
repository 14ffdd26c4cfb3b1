/** Which prices a holding means. A guess is only ever offered: T and T.TO are different companies. */
import type { Listing } from "../../store/catalogue";
import { wordsOf } from "../../prices/read/vocabulary";
import { DOLLAR_COINS } from "../../risk/currencies";
import { currencyOf, unitOf } from "../../prices/units";
import type { Holding } from "../../risk/holdings";

const LEGAL_FORMS = /^(the|inc|corp|corporation|co|company|ltd|limited|plc|ag|se|sa|nv|and)$/;
/** What brokers put after a name. A class is left in, since each has its own price. */
const KIND_OF_SHARE = /([ .,-]+(com|common|stock|stk?|new|ord|ordinary|shares|shs|reg|registered))+\.?$/i;

/** BRK.B, BRK/B and BRK B are Yahoo's BRK-B, and a file of ^GSPC is usually called GSPC. */
const spelling = (symbol: string): string => symbol.toUpperCase().replace(/^\^/, "").replace(/[./ ]/g, "-");

/** A symbol without its exchange: NASDAQ:AAPL, AAPL:xnas, AAPL US Equity, 0700.HK, SBIN-EQ. */
const bare = (symbol: string): string =>
  spelling(
    symbol
      .replace(/:x[a-z]{3}$|^[A-Z]+:/gi, "")
      .replace(/\.[A-Z]{0,2}$| [A-Z]{2}( Equity)?$|-EQ$/i, "")
      .replace(/^0+/, ""),
  );

const company = (name = ""): string =>
  wordsOf(name.replace(KIND_OF_SHARE, ""))
    .filter((word) => !LEGAL_FORMS.test(word))
    .join("");

export interface Match {
  listing?: Listing;
  /** Without a listing: one that it may well be. */
  suggestion?: Listing;
}

export interface Sources {
  listings: Listing[];
  /** Current prices can be had, so an old sample is only suggested. */
  isLive: boolean;
  /** The prices that a service gave for a symbol, which it may spell its own way. */
  fetched?: (symbol: string) => Listing | undefined;
}

export function matcher({ listings, isLive, fetched }: Sources): (holding: Holding) => Match {
  const freshestLast = listings.toSorted(
    (a, b) => Number(b.from === "sample") - Number(a.from === "sample") || a.last.localeCompare(b.last),
  );
  const index = (keyOf: (listing: Listing) => string) =>
    new Map(freshestLast.map((listing) => [keyOf(listing), listing]));
  const bySpelling = index(({ symbol }) => spelling(symbol));
  const byBare = index(({ symbol }) => bare(symbol));
  const byName = index(({ name }) => company(name));
  byName.delete("");
  return ({ symbol, name, quote, usesSample }) => {
    const listing = bySpelling.get(spelling(symbol)) ?? fetched?.(symbol);
    const [theirs, ours] = [quote?.unit ?? "", unitOf(listing?.currency ?? "")].map(currencyOf);
    const isElsewhere = theirs && ours && theirs !== ours && !DOLLAR_COINS.includes(ours);
    const isOld = listing?.from === "sample" && isLive && !usesSample;
    if (listing && !isElsewhere && !isOld) return { listing };
    return { suggestion: listing ?? byName.get(company(name || symbol)) ?? byBare.get(bare(symbol)) };
  };
}
