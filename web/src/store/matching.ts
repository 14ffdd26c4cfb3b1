/** Which prices a holding means. A guess is only ever offered: T and T.TO are different companies. */
import { type Holding, identified, identityOf } from "../risk/holdings";
import { areDifferent, areSame, companyWords, currenciesDiffer } from "../risk/identity";
import { groupBy } from "../support/lists";
import type { Listing } from "./listing";

/** A broker's name that is this long may have been cut short. */
const SHORTEST_CUT_NAME = 12;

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

const company = (name?: string): string => companyWords(name).join("");

export interface Match {
  listing?: Listing;
  /** Without a listing: one that it may well be. */
  suggestion?: Listing;
  /** The suggestion has its symbol, but what else is known says that it is another security. */
  isNamesake?: boolean;
}

export interface Sources {
  listings: Listing[];
  /** All that the site has, with the samples that have given way. Their names still say what a symbol may be. */
  hosted?: Listing[];
  /** Current prices can be had, so an old sample is only suggested. */
  isLive: boolean;
  /** The prices that a service gave for a symbol, which it may spell its own way. */
  fetched?: (symbol: string) => Listing | undefined;
}

export function matcher({ listings, hosted = [], isLive, fetched }: Sources): (holding: Holding) => Match {
  const freshestFirst = listings
    .toReversed()
    .sort(
      (a, b) => Number(a.from === "sample") - Number(b.from === "sample") || b.last.localeCompare(a.last),
    );
  function index(keyOf: (listing: Listing) => string | undefined) {
    const groups = groupBy(freshestFirst, keyOf);
    return (key?: string) => (key && groups.get(key)) || [];
  }
  const byId = index(({ id }) => id);
  const byIsin = index(({ isin }) => isin);
  const bySpelling = index(({ symbol }) => spelling(symbol));
  const byBare = index(({ symbol }) => bare(symbol));
  const names = [...freshestFirst, ...hosted].map(({ symbol, name }) => [company(name), symbol]);
  const byName = (name: string) =>
    names
      .filter(([own]) => own && (own === name || (name.length >= SHORTEST_CUT_NAME && own.startsWith(name))))
      .flatMap(([, symbol]) => bySpelling(spelling(symbol)));

  return (holding) => {
    const held = identityOf(holding);
    const [own] = byId(held.id);
    // "data (2)" may be the whole name of some prices, and not a second holding of "data".
    const isWholeName = bySpelling(spelling(holding.symbol)).length > 0;
    const namesakes = [
      ...bySpelling(spelling(own?.symbol ?? (isWholeName ? holding : held).symbol)),
      fetched?.(held.symbol) ?? [],
    ].flat();
    // Once it has had prices, others of that symbol need evidence: it may have gone to another company.
    const listing = namesakes.find((one) => (held.id ? areSame(held, one) : !areDifferent(held, one)));
    const isOld = listing?.from === "sample" && isLive && !holding.usesSample;
    if (listing && !isOld) return { listing };
    const name = company(held.name || held.symbol);
    const guesses = [
      ...byIsin(held.isin),
      ...byName(name),
      ...byBare(bare(held.symbol)),
      ...byBare(bare(name)),
    ];
    const likely = guesses.filter((one) => !areDifferent({ ...held, currency: "" }, one));
    const suggestion =
      listing ??
      likely.find((one) => !currenciesDiffer(held, one)) ??
      likely.find((one) => areSame({ ...held, currency: "" }, one));
    return suggestion ? { suggestion } : { suggestion: namesakes[0], isNamesake: namesakes.length > 0 };
  };
}

/** A holding that knows whose prices it has, so that it follows them through a rename and takes no others. */
export function tiedTo(holding: Holding, { id, symbol, from, isin, name, currency }: Listing): Holding {
  const isRenamed = holding.securityId && spelling(identityOf(holding).symbol) !== spelling(symbol);
  return {
    ...holding,
    symbol: isRenamed ? symbol : holding.symbol,
    // A sample gives way to the user's own prices.
    securityId: from === "sample" ? undefined : id,
    isin: holding.isin || isin,
    name: holding.name || name,
    currency: currency || holding.currency,
  };
}

/** A holding, once the user has said that it is of these prices. What they say of it overrules the broker. */
export function accepted(holding: Holding, listing: Listing): Holding {
  const { symbol, from, isin, name, currency } = listing;
  const meaning = { symbol, usesSample: from === "sample", ...(isin && { isin }), ...(name && { name }) };
  return tiedTo({ ...identified(holding, meaning), unit: currency ? undefined : holding.unit }, listing);
}
