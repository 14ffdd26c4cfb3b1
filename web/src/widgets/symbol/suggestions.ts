/** What the search box offers: the site's own symbols, the directory's and, under `serve`, Yahoo's. */
import { coinCalled, instrumentsFor, isPaidFor } from "../../sources";
import { isAmerican } from "../../sources/twelveData";
import { catalogue, findListing, type Listing, listings } from "../../store/catalogue";
import { type Entry, loadDirectory } from "../../store/directory";
import { fetchedListing, offeredInstrument } from "../../store/fetched";
import { servicesOn } from "../../store/services";
import { fetchFile } from "../../support/site";
import { COSTS, costFor } from "./ranking";

const MOST = 8;
/** The obscurity of the site's and the user's own symbols, and of a sample where current prices can be had. */
const [OWN, OLD] = [0.5, 3];
/** Added to what takes a file or a paid key, so that Toyota's US listing comes before Tokyo's. */
const UNSERVED = 1.5;
/** Most funds are not in the directory, so a ticker as it was typed comes before obscure or distant matches. */
const AS_TYPED = 5.5;
const TICKER = /^(\^?[A-Z]{1,5}|[A-Z0-9&]+[-./=][-A-Z0-9./=]+|[A-Z]*\d[A-Z0-9]*)$/;

export type Suggestion = Pick<Listing, "symbol" | "from" | "name"> & Partial<Listing> & { market?: string };

function isFree(symbol: string): boolean {
  const instrument = offeredInstrument(symbol);
  return instrument ? !isPaidFor(instrument) : Boolean(catalogue.value.live);
}

/** Whether it names its market, as SHEL.F, ETH-EUR and SOL.US do. No lookalike may come before it. */
const namesMarket = (symbol: string): boolean =>
  symbol.endsWith(".US") || instrumentsFor(symbol).some((instrument) => !isAmerican(instrument.symbol));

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
  const costs = directory.map(costOf);
  // A typo is looked for only where nothing is spelled as it was typed.
  const worst = costs.some((cost) => cost < COSTS.typo) ? COSTS.laterWords : COSTS.typo;
  const listed = directory
    .flatMap((entry, place) =>
      costs[place] <= worst ? { entry, cost: costs[place] + Math.log10(place + 10) } : [],
    )
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 2 * MOST)
    .map(({ entry, cost }) => {
      const suggestion = suggestionFor(entry);
      return { suggestion, cost: cost + (suggestion.id || isFree(entry.symbol) ? 0 : UNSERVED) };
    });
  const own = listings.value
    .filter((listing) => costOf(listing) <= worst)
    .map((listing) => {
      const isOld = listing.from === "sample" && (catalogue.value.live || servicesOn.value);
      return { suggestion: listing as Suggestion, cost: costOf(listing) + (isOld ? OLD : OWN) };
    });
  const matches = [...own, ...listed];
  const symbol = query.toUpperCase().replace(/^\$/, "");
  const isFound = ({ suggestion, cost }: (typeof matches)[number]) =>
    suggestion.from !== "sample" && cost < (symbol.length > 4 ? COSTS.start : 0);
  if (symbol && !matches.some(isFound) && (TICKER.test(symbol) || namesMarket(symbol) || !matches.length)) {
    const name = isFree(symbol) ? "Look up this ticker" : "See how to get its prices";
    matches.push({
      suggestion: { symbol, name, from: "site" },
      cost: namesMarket(symbol) ? 0 : AS_TYPED + (isFree(symbol) ? 0 : UNSERVED),
    });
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
