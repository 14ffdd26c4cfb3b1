import { useState } from "preact/hooks";
import { dayNumber, describeAge, isStale } from "../../prices/calendars";
import { JoinError } from "../../prices/joining";
import { SERVICES } from "../../sources";
import type { ServiceName } from "../../sources/origins";
import { listingWithId } from "../../store/catalogue";
import { alternativeTo } from "../../store/fetched";
import type { Listing } from "../../store/listing";
import { type Feed, hasAgreed, isOffered, servicesOn } from "../../store/services";
import { Button } from "../../ui/Button";
import { useAsync } from "../../ui/useAsync";
import { doneWith, importState } from "../../importing/status";
import { ConsentButton, SwitchButton } from "./Consent";
import { refresh, replace } from "../../importing/fetching";
import { RateLimitNote, RetryButton } from "./Progress";
import { reopenCount } from "./useRefresh";

export interface Props {
  listing: Listing;
  feed: Feed;
}

/** Says what fetched prices are, and keeps those on the page up to date. */
export function FeedNote({ listing, feed }: Props) {
  /** What the visitor last pressed, unless the page has been opened again since. */
  const [pressed, press] = useState<{ service: ServiceName; isReplacing?: boolean; opening: number }>();
  const request = pressed?.opening === reopenCount.value ? pressed : undefined;
  const service = SERVICES[request?.service ?? feed.service];
  const instrument = { service: service.name, symbol: feed.symbol };
  const mayAsk = isOffered(service.name) && hasAgreed(service.name);
  const ask = (name: ServiceName, isReplacing = false) =>
    press({ service: name, isReplacing, opening: reopenCount.value });
  const again = () => ask(service.name);

  const { value: isDone, error } = useAsync(
    async (signal) => {
      if (mayAsk && request?.isReplacing) {
        const written = await replace(listing, instrument);
        importState.value = doneWith([`${listing.symbol} has the prices of ${service.name}.`], written);
      } else if (mayAsk) await refresh(listing, service.name, { signal, isForced: Boolean(request) });
      return true;
    },
    [mayAsk, request, reopenCount.value],
  );
  const isBusy = !isDone && !error && mayAsk && (request || Date.now() >= feed.dueAt);
  const [{ explain, terms }, other] = [SERVICES[feed.service], alternativeTo(instrument)];
  const switchButton = other && (
    <SwitchButton service={SERVICES[other.service]} onAgreed={() => ask(other.service)} />
  );
  // The listing on the page is the old one until its new forecast is ready.
  const last = dayNumber((listingWithId(listing.id) ?? listing).last);
  return (
    <>
      <p class="muted small live-note">
        {explain(feed.symbol)}{" "}
        <a href={terms[0].address} target="_blank" rel="noreferrer">
          {feed.service}'s terms
        </a>
        .{" "}
        <span role="status">
          {isBusy && (
            <>
              Asking {service.name} for newer prices… <RateLimitNote />
            </>
          )}
          {isDone && request && `That is the latest finished day at ${service.name}. `}
        </span>
        {mayAsk && isDone && (
          <Button kind="link" onClick={again}>
            Check for newer prices
          </Button>
        )}
      </p>
      {mayAsk && isDone && other && isStale(last) && (
        <div class="notice warn row spread">
          <p role="status">
            {service.name}'s prices of {feed.symbol} stopped {describeAge(last)}, so this forecast is not
            current.
          </p>
          {switchButton}
        </div>
      )}
      {servicesOn.value && !mayAsk && (
        <div class="notice row spread">
          <p>These prices are not kept up to date.</p>
          {isOffered(service.name) ? <ConsentButton service={service} /> : switchButton}
        </div>
      )}
      {error !== undefined && (
        <div class="notice warn row spread">
          <p role="alert">{(error as Error).message} The stored prices are unchanged.</p>
          {error instanceof JoinError ? (
            <Button onClick={() => ask(service.name, true)}>Replace them with {service.name}'s</Button>
          ) : (
            <div class="row">
              <RetryButton error={error} again={again} />
              {navigator.onLine && switchButton}
            </div>
          )}
        </div>
      )}
    </>
  );
}
