/** The histories that a portfolio needs beside its holdings' own: the market's, and exchange rates. */
import { rates } from "@spec/risk.json";
import { pairOf } from "../../risk/currencies";
import { pairIn, type RateSeries } from "../../risk/exchangeRates";
import { carriedOn, MARKET_SYMBOL } from "../../risk/market";
import type { PriceSeries } from "../../risk/series";
import { type Listing, listings, loadPrices } from "../../store/catalogue";
import { unpackPrices } from "../../store/pack";
import { fetchFile, cachedLoads } from "../../support/site";

/** Made by web/build/samples.py. Every site has it, whatever is published. */
const MARKET_FILE = "market/sp500.bin";

const shipped = cachedLoads<PriceSeries>(1);

const freshestLast = (found: Listing[]): Listing[] => found.toSorted((a, b) => a.last.localeCompare(b.last));

/** Undefined where the prices won't load: the page then says what it lacks, as if they were not listed. */
const historyOf = (listing: Listing): Promise<PriceSeries | undefined> =>
  loadPrices(listing).catch(() => undefined);

export async function loadMarket(): Promise<PriceSeries> {
  const market = await shipped(
    MARKET_FILE,
    async () => unpackPrices(await (await fetchFile(MARKET_FILE)).arrayBuffer())[0],
  );
  const listing = freshestLast(
    listings.peek().filter(({ symbol, from }) => from !== "sample" && MARKET_SYMBOL.test(symbol)),
  ).at(-1);
  const later = listing && (await historyOf(listing));
  return later ? carriedOn(market, later) : market;
}

/** The listed series that may link some currencies to the total's. */
export async function loadSeries(foreign: string[], total: string): Promise<RateSeries> {
  // Most rates are quoted against the linking currencies.
  const useful = foreign.length ? [...foreign, total, ...rates.linking] : [];
  const byPair = new Map<string, Listing>();
  for (const listing of freshestLast(listings.peek())) {
    const pair = pairIn(listing.symbol);
    if (pair?.every((currency) => useful.includes(currency))) byPair.set(pairOf(...pair), listing);
  }
  const loaded = await Promise.all([...byPair.values()].map(historyOf));
  return new Map([...byPair.keys()].flatMap((pair, i) => (loaded[i] ? [[pair, loaded[i]] as const] : [])));
}
