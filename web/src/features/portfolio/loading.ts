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
/** Most rates are quoted against one of these, so they link the rest. */
const LINKING_CURRENCIES = rates.linking;

const shipped = cachedLoads<PriceSeries>(1);

const freshestLast = (found: Listing[]): Listing[] => found.toSorted((a, b) => a.last.localeCompare(b.last));

/**
 * A listing's prices. Undefined where the prices won't load: the page then says what it lacks, as if they
 * were not listed.
 */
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
  const useful = foreign.length ? [...foreign, total, ...LINKING_CURRENCIES] : [];
  const byPair = new Map<string, Listing>();
  for (const listing of freshestLast(listings.peek())) {
    const pair = pairIn(listing.symbol);
    if (pair?.every((currency) => useful.includes(currency))) byPair.set(pairOf(...pair), listing);
  }
  const loaded = await Promise.all(
    [...byPair].map(async ([pair, listing]) => [pair, await historyOf(listing)] as const),
  );
  return new Map(loaded.flatMap(([pair, history]) => (history ? [[pair, history] as const] : [])));
}
