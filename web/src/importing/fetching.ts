/** Fetch prices and store them, by the rules for any prices that are brought in. */
import { securityFrom } from "../prices/security";
import { joinPrices } from "../prices/joining";
import type { Prices } from "../prices/prices";
import { dayNumber } from "../prices/calendars";
import { download, SERVICES } from "../sources";
import type { ServiceName } from "../sources/origins";
import { type Instrument, ServiceError } from "../sources/service";
import { write } from "../store/database";
import { lookUp } from "../store/directory";
import { alternativeTo } from "../store/fetched";
import { findImport, saveImports, changesToStore } from "../store/imported";
import { keyOf, type Listing, type ListingId } from "../store/listing";
import { type Feed, feedChange, hasAgreed, readFeed } from "../store/services";
import type { WriteResult } from "../store/undo";
import { isSame, assignToListings } from "./assigning";
import { type FetchOptions, connectTo, exclusively } from "./connection";

/** A refresh asks for so many days that are already stored: enough to clean by, and to show a split. */
const OVERLAP_DAYS = 400;

export interface Added {
  listing: ListingId;
  /** What became of any prices that had the name. */
  notes: string[];
  written: WriteResult;
}

async function ask({ service, symbol }: Instrument, how: FetchOptions, since?: number) {
  const connection = { ...connectTo(SERVICES[service], how), since, known: await lookUp(symbol) };
  const { prices, ...state } = await download({ service, symbol }, connection);
  return { prices, feed: { service, symbol, ...state } satisfies Feed };
}

/**
 * Fetch what is not yet stored, from another service that is agreed to if this one fails. `older` is a sample
 * or a published symbol that it brings up to date.
 */
export async function add(instrument: Instrument, how: FetchOptions, older?: Listing): Promise<Added> {
  const { prices, feed } = await ask(instrument, how).catch((error: unknown) => {
    const other = error instanceof ServiceError && alternativeTo(instrument);
    return other && hasAgreed(other.service) ? ask(other, how) : Promise.reject(error);
  });
  // A service's symbol is the sample's security, whatever either has done to its closes.
  const id = older?.from === "sample" ? older.id : "";
  const fresh = { ...prices, security: securityFrom(prices.security, { id, name: older?.name }) };
  const { destinations, changed, notes, doubt, tooFew } = await assignToListings([[fresh]]);
  if (!destinations.length)
    throw new Error(
      `${prices.symbol} is too new for a forecast: it has ${tooFew[0].tooFew.days.length} days of prices.`,
    );
  const [listing] = destinations;
  const label = `Fetched ${listing.symbol} from ${feed.service}`;
  const written = await saveImports(changed, label, [feedChange(listing, feed)]);
  return { listing, notes: doubt ? [doubt.message, ...notes] : notes, written };
}

/** The stored prices of a listing, unless they have been deleted or renamed since it was read. */
async function ownPrices({ id, symbol, ownRows = symbol }: Listing): Promise<Prices | undefined> {
  const stored = await findImport(ownRows);
  return stored?.security.id === id ? stored : undefined;
}

/**
 * Add a service's newer rows, if any are due, and keep to that service from now on. Throws `JoinError` where
 * they disagree with the stored ones.
 */
export const refresh = (
  listing: Listing,
  service: ServiceName,
  how: FetchOptions & { isForced?: boolean },
): Promise<void> =>
  exclusively(keyOf(listing), async () => {
    const known = await readFeed(listing);
    if (!known || (Date.now() < known.dueAt && !how.isForced)) return;
    const since = known.isWhole || how.isOneOfMany ? dayNumber(listing.last) - OVERLAP_DAYS : undefined;
    const { prices, feed } = await ask({ ...known, service }, how, since);
    const stored = await ownPrices(listing);
    if (!stored) return;
    const joined = joinPrices(stored, prices, "ask", true).prices;
    const changed = isSame(stored, joined) ? [] : [joined];
    const fed = feedChange(listing, { ...feed, isWhole: feed.isWhole || known.isWhole });
    // Only a change to the user's own rows is worth a place among the few that can be undone.
    if (stored.source === prices.source || !changed.length)
      await write([...changed.flatMap(changesToStore), fed]);
    else await saveImports(changed, `Updated ${listing.symbol} from ${feed.service}`, [fed]);
  });

/** Put the service's whole history in the place of stored prices that it disagrees with. */
export async function replace(listing: Listing, instrument: Instrument): Promise<WriteResult> {
  const { prices, feed } = await ask(instrument, {});
  const stored = await ownPrices(listing);
  const { earnings } = stored?.security ?? {};
  const security = securityFrom({ id: listing.id }, prices.security, { name: listing.name, earnings });
  const fresh = { ...prices, symbol: listing.ownRows ?? listing.symbol, security };
  const label = `Replaced ${listing.symbol} with the prices of ${feed.service}`;
  return saveImports([fresh], label, [feedChange(listing, feed)]);
}
