/** Which service to ask for a symbol, and finding the stored prices that came from one. */
import { coinCalled, instrumentsFor } from "../sources";
import type { Instrument } from "../sources/service";
import { listings } from "./catalogue";
import type { Listing } from "./listing";
import { feedOf, hasAgreed, isOffered } from "./services";

/** The listing that holds an instrument's prices, from any service. It may have been renamed since. */
export const listingOf = ({ symbol }: Instrument): Listing | undefined =>
  listings.value.find((listing) => feedOf(listing)?.symbol === symbol);

const offeredFor = (typed: string) => instrumentsFor(typed).filter(({ service }) => isOffered(service));

/** Where to ask: the service that gave its stored prices, or else one that is agreed to, or else the first. */
export function offeredInstrument(typed: string): Instrument | undefined {
  const all = offeredFor(typed);
  const listing = all[0] && listingOf(all[0]);
  const feed = listing && feedOf(listing);
  return (
    all.find(({ service }) => service === feed?.service) ??
    all.find(({ service }) => hasAgreed(service)) ??
    all[0]
  );
}

/** The same symbol at another service, for when this one fails. */
export const alternativeTo = ({ service, symbol }: Instrument): Instrument | undefined =>
  offeredFor(symbol).find((other) => other.service !== service);

/** A holding of BTC may be the coin or the fund of that ticker, whose prices are nothing alike. */
const isClear = (symbol: string): boolean => !coinCalled(symbol.toUpperCase());

/** What to fetch for a holding, if that is clear. */
export const heldInstrument = (symbol: string): Instrument | undefined =>
  isClear(symbol) ? offeredInstrument(symbol) : undefined;

/** The fetched prices of a holding or a currency pair, however it is spelled: BTC-USD, BRK.B, GBP/USD. */
export function fetchedListing(symbol: string): Listing | undefined {
  const [instrument] = isClear(symbol) ? instrumentsFor(symbol) : [];
  return instrument && listingOf(instrument);
}
