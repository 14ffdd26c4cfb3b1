/** What the search box offers: the site's own symbols, the directory's and, under `serve`, Yahoo's. */
import { coinCalled } from "../../sources";
import { catalogue, findListing, type Listing, listings } from "../../store/catalogue";
import { type Entry, loadDirectory } from "../../store/directory";
import { fetchedListing, offeredInstrument } from "../../store/fetched";
import { servicesOn } from "../../store/services";
import { fetchFile } from "../../support/site";
import { COSTS, costFor } from "./ranking";

const MOST = 8;
/** The obscurity of the site's and the user's own symbols, and of a sample where current prices can be had. */
const [OWN, OLD] = [0.5, 3];
/** Added to what can only be brought as a file. */
const UNSERVED = 2;
/** Most funds are not in the directory, so a ticker as it was typed comes before obscure or distant matches. */
const AS_TYPED = 5.5;
const TICKER = /^(\^?[A-Z]{1,5}|[A-Z0-9&]+[-./=][-A-Z0-9./=]+|[A-Z]*\d[A-Z0-9]*)$/;

export type Suggestion = Pick<Listing, "symbol" | "from" | "name"> & Partial<Listing> & { market?: string };

const canFetch = (symbol: string): boolean => Boolean(catalogue.value.live ?? offeredInstrument(symbol));

/** The prices of an entry that are here already, or else the way to ask for them. */
function suggestionFor({ symbol, name, market }: Entry): Suggestion {
  // To the price services, LTC alone is the coin.
  const isAmbiguous = servicesOn.value && coinCalled(symbol);
  const asked = isAmbiguous ? `${symbol}.US` : symbol;
  return findListing(symbol) ?? fetchedListing(asked) ?? { symbol: asked, name, market, from: "site" };
}

const withoutRepeats = (all: Suggestion[]): Suggestion[] =>
  all.filter(
    (one, at) => at === all.findIndex(({ symbol, from }) => symbol === one.symbol && from === one.from),
  );

/** The best matches, the best first. There is always one, if only the text as it was typed. */
export async function suggest(typed: string): Promise<Suggestion[]> {
  const [query, directory] = [typed.trim(), await loadDirectory()];
  const costOf = costFor(query);
  const own = listings.value.map((listing) => {
    const isOld = listing.from === "sample" && (catalogue.value.live || servicesOn.value);
    return { suggestion: listing, cost: costOf(listing) + (isOld ? OLD : OWN) };
  });
  const listed = directory
    .map((entry, place) => ({ entry, cost: costOf(entry) + Math.log10(place + 10) }))
    .filter(({ cost }) => cost < Infinity)
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 2 * MOST)
    .map(({ entry, cost }) => {
      const suggestion = suggestionFor(entry);
      return { suggestion, cost: cost + (suggestion.id || canFetch(entry.symbol) ? 0 : UNSERVED) };
    });
  const matches = [...own, ...listed].filter(({ cost }) => cost < Infinity);
  const symbol = query.toUpperCase().replace(/^\$/, "");
  const isFound = ({ suggestion, cost }: (typeof matches)[number]) =>
    suggestion.from !== "sample" && cost < (symbol.length > 4 ? COSTS.start : 0);
  if (symbol && !matches.some(isFound) && (TICKER.test(symbol) || !matches.length)) {
    const name = canFetch(symbol) ? "Look up this ticker" : "See how to get its prices";
    matches.push({ suggestion: { symbol, name, from: "site" }, cost: AS_TYPED });
  }
  const best = matches.sort((a, b) => a.cost - b.cost).slice(0, 4 * MOST);
  return withoutRepeats(best.map(({ suggestion }) => suggestion)).slice(0, MOST);
}

/** Whether Yahoo may know more. The name of one of the user's own symbols is never sent to it. */
export const isWorthAsking = (query: string, found: Suggestion[]): boolean =>
  Boolean(catalogue.value.live) &&
  query.trim().length > 1 &&
  found.length < MOST &&
  !found.some(({ id, from }) => id && from !== "sample");

/** Add what Yahoo finds, after the rest so that no row moves under a finger. If it fails, the rest stand. */
export async function withYahoo(query: string, found: Suggestion[]): Promise<Suggestion[]> {
  const { entries = [] } = await fetchFile("api/search", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ query }),
  })
    .then((response) => response.json() as Promise<{ entries?: Entry[] }>)
    .catch(() => ({ entries: [] }));
  const more = entries.map(suggestionFor);
  // The text as it was typed gives way, and takes Yahoo's name for it if it was a ticker.
  const named = (one: Suggestion) => more.filter(({ symbol }) => symbol === one.symbol);
  const kept = found.flatMap((one) => (isAsTyped(one) && more.length ? named(one) : one));
  return withoutRepeats([...kept, ...more]).slice(0, MOST);
}

export const isAsTyped = ({ id, market }: Suggestion): boolean => !id && market === undefined;
