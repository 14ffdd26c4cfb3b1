/** Finding the stored prices that came from a service. */
import { coinCalled, instrumentFor } from "../sources";
import type { Instrument } from "../sources/service";
import { listings } from "./catalogue";
import type { Listing } from "./listing";
import { feedOf } from "./services";

/** The listing that holds an instrument's fetched prices. It may have been renamed since. */
export const listingOf = ({ service, symbol }: Instrument): Listing | undefined =>
  listings.value.find((listing) => {
    const feed = feedOf(listing);
    return feed?.service === service && feed.symbol === symbol;
  });

/**
 * What to fetch for a holding, if that is clear. A holding of BTC may be the coin or the fund of that ticker,
 * whose prices are nothing alike.
 */
export const heldInstrument = (symbol: string): Instrument | undefined =>
  coinCalled(symbol.toUpperCase()) ? undefined : instrumentFor(symbol);

/** The fetched prices of a holding or a currency pair, however it is spelled: BTC-USD, BRK.B, GBP/USD. */
export function fetchedListing(symbol: string): Listing | undefined {
  const instrument = heldInstrument(symbol);
  return instrument && listingOf(instrument);
}
