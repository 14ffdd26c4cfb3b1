import { batch } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { coinCalled, isPaidFor, SERVICES } from "../../sources";
import { type Instrument, isServiceError } from "../../sources/service";
import { findListing } from "../../store/catalogue";
import { type ListingId, paramsOf } from "../../store/listing";
import { hasAgreed } from "../../store/services";
import { Button } from "../../ui/Button";
import { Problem } from "../../ui/Problem";
import { setParams } from "../../navigation/route";
import { useAsync } from "../../ui/useAsync";
import { doneWith, importState } from "../../importing/status";
import { Consent } from "./Consent";
import { alternativeTo, listingOf, offeredInstrument } from "../../store/fetched";
import { add } from "../../importing/fetching";
import { RateLimitNote } from "./Progress";
import { reopenCount } from "./useRefresh";

export interface Offer {
  /** The service's spelling. */
  symbol: string;
  form: ComponentChildren;
  /** How likely it is to give prices for free. Where that is `likely`, no other way needs to be shown. */
  odds: "likely" | "possible" | "unlikely";
}

export interface Props {
  /** As they are in the address. */
  symbol: string;
  from: string;
  /** The page for a symbol that has no prices, around what a service can do about that. */
  children: (offer?: Offer) => ComponentChildren;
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
  const instrument = offeredInstrument(coin ?? typed);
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
  const isKeyWrong = isServiceError(error, "key");
  const other = error ? alternativeTo(instrument) : undefined;
  const next = other && !hasAgreed(other.service) ? SERVICES[other.service] : undefined;
  const mayBeCoin = isServiceError(error, "lacking") && /^[A-Z]{2,5}$/.test(typed);
  const form = (
    <section class="stack tight live-offer" aria-label="Fetch them">
      <Problem error={error} />
      {!canOpen || isKeyWrong ? (
        <Consent service={isKeyWrong ? SERVICES[error.service] : service} onAgreed={again} />
      ) : (
        !isServiceError(error, "lacking") && (
          <div class="row">
            <Button kind={error ? undefined : "primary"} onClick={again}>
              {error ? "Try again" : "Get current prices"}
            </Button>
          </div>
        )
      )}
      {next && <Consent service={next} onAgreed={again} />}
      {hints.length > 0 && <p class="muted small">{hints}</p>}
      {mayBeCoin && (
        <p class="muted small">
          For a coin called {typed}, type {typed}-USD.
        </p>
      )}
    </section>
  );
  const odds = isPaidFor(instrument) && !canOpen ? "unlikely" : error || service.key ? "possible" : "likely";
  return page({ symbol: instrument.symbol, form, odds });
}
