/** Bringing held symbols and exchange rates up to date: from the backend under `serve`, and else from a service. */
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { isTicker } from "../../../prices/read/vocabulary";
import { DOLLAR_COINS, pairOf } from "../../../risk/currencies";
import { pairIn } from "../../../risk/exchangeRates";
import { identityOf } from "../../../risk/holdings";
import { catalogue, fetchLive, listings } from "../../../store/catalogue";
import { HeldPrices } from "../../../widgets/services/HeldPrices";
import type { Portfolio } from "../lines";

/** What became of each symbol that the backend was asked for. */
export const fetchNotes = signal<ReadonlyMap<string, string>>(new Map());

/** One at a time, as the source prefers. Only what looks like a ticker is sent. */
export async function getPrices(symbols: string[]): Promise<void> {
  const note = (symbol: string, text: string) =>
    (fetchNotes.value = new Map(fetchNotes.value).set(symbol, text));
  const tickers = symbols.map((symbol) => symbol.toUpperCase()).filter(isTicker);
  for (const symbol of tickers) note(symbol, "Getting its prices…");
  for (const symbol of tickers) {
    await fetchLive(symbol).then(
      () => note(symbol, ""),
      (error: Error) => note(symbol, error.message),
    );
  }
}

/** The site's own series of a rate, either way round. */
const publishedRate = (from: string, to: string) =>
  listings.value.find(
    (listing) =>
      listing.from === "site" && [`${from},${to}`, `${to},${from}`].includes(`${pairIn(listing.symbol)}`),
  );

/** Only symbols are passed on, never a quantity. What the backend has stored is refreshed once a visit. */
export function CurrentPrices({ rows: lines, currency, currencies }: Portfolio) {
  const foreign = currencies.filter((one) => one !== currency && !DOLLAR_COINS.includes(one));
  useEffect(() => {
    const used = [
      ...lines.map(({ listing }) => listing),
      ...foreign.map((from) => publishedRate(from, currency)),
    ];
    const stored = used.flatMap((listing) => (listing?.from === "site" ? [listing.symbol] : []));
    if (catalogue.value.live) void getPrices(stored.filter((symbol) => !fetchNotes.value.has(symbol)));
  }, [lines, currency, foreign.join()]);
  const unpublished = lines.filter(
    ({ holding, listing }) => !holding.isCash && !holding.usesSample && listing?.from !== "site",
  );
  const pairs = foreign
    .filter((from) => !publishedRate(from, currency))
    .map((from) => pairOf(from, currency));
  return <HeldPrices symbols={[...unpublished.map(({ holding }) => identityOf(holding).symbol), ...pairs]} />;
}
