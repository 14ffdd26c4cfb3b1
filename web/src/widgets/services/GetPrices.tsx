import { batch } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { coinCalled, instrumentFor, SERVICES } from "../../sources";
import { type Instrument, isServiceError } from "../../sources/service";
import { findListing } from "../../store/catalogue";
import { type ListingId, paramsOf } from "../../store/listing";
import { hasAgreed } from "../../store/services";
import { Problem } from "../../ui/Problem";
import { setParams } from "../../navigation/route";
import { useAsync } from "../../ui/useAsync";
import { doneWith, importState } from "../../importing/status";
import { Consent } from "./Consent";
import { listingOf } from "../../store/fetched";
import { add } from "../../importing/fetching";
import { RateLimitNote, RetryButton } from "./Progress";
import { reopenCount } from "./useRefresh";

export interface Props {
  /** As they are in the address. */
  symbol: string;
  from: string;
  /** The page for a symbol that has no prices, around what a service can do about that. */
  children: (offer?: ComponentChildren) => ComponentChildren;
}

/** Open the fetched prices in the place of this address, fetching them first if need be. */
async function open(instrument: Instrument, { symbol }: Props, hints: string[], signal: AbortSignal) {
  const older = findListing(symbol) ?? findListing(symbol, "sample");
  const show = (listing: ListingId) => setParams(paramsOf(listing), { replace: true });
  const known = listingOf(instrument);
  if (known) return show(known);
  const { listing, notes, written } = await add(instrument, { signal }, older);
  if (signal.aborted) return;
  batch(() => {
    show(listing);
    importState.value = doneWith([...notes, ...hints], written);
  });
}

/** Gets a symbol that the site lacks from the service that has it, once the visitor agrees. */
export function GetPrices(props: Props) {
  const { symbol, from, children: page } = props;
  const typed = symbol.toUpperCase();
  const coin = findListing(symbol) ? undefined : coinCalled(typed);
  const instrument = instrumentFor(coin ?? typed);
  const hints = coin?.startsWith(`${typed}-`)
    ? [`For the stock or fund called ${typed}, type ${typed}.US.`]
    : [];
  // The name of somebody's file is not sent anywhere just because a link to it was opened.
  const [attempt, setAttempt] = useState(from === "site" || from === "current" ? 1 : 0);
  const again = () => setAttempt(attempt + 1);
  const canOpen = instrument && (listingOf(instrument) ?? hasAgreed(instrument.service));
  const isOpening = Boolean(canOpen && attempt);
  const { error } = useAsync(
    (signal) => (instrument && isOpening ? open(instrument, props, hints, signal) : undefined),
    [isOpening, attempt, reopenCount.value],
  );
  if (!instrument) return page();
  const service = SERVICES[instrument.service];
  if (isOpening && !error) {
    return (
      <div class="skeleton waiting" role="status">
        <p class="stack tight live-waiting">
          Getting the prices of {instrument.symbol} from {service.name}…
          <RateLimitNote />
        </p>
      </div>
    );
  }
  const isAsked = !canOpen || isServiceError(error, "key");
  const mayBeCoin = !coin && /^[A-Z]{2,5}$/.test(typed) && !findListing(typed, "sample") && from === "site";
  return page(
    <section class="stack tight live-offer" aria-label="Fetch them">
      <h2>
        Get {instrument.symbol} from {service.name}
      </h2>
      <Problem error={error} />
      {isAsked && <Consent service={service} onAgreed={again} />}
      {!isAsked && (
        <div class="row">
          {error ? (
            <RetryButton error={error} again={again} />
          ) : (
            <button type="button" class="button primary" onClick={again}>
              Get current prices
            </button>
          )}
        </div>
      )}
      {hints.length > 0 && <p class="muted small">{hints}</p>}
      {mayBeCoin && (
        <p class="muted small">
          If {typed} is a coin, it needs no key: type {typed}-USD.
        </p>
      )}
    </section>,
  );
}
