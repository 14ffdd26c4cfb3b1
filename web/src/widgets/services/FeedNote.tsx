import { useState } from "preact/hooks";
import { JoinError } from "../../prices/joining";
import { SERVICES } from "../../sources";
import type { Listing } from "../../store/listing";
import { type Feed, hasAgreed, servicesOn } from "../../store/services";
import { useAsync } from "../../ui/useAsync";
import { doneWith, importState } from "../../importing/status";
import { ConsentButton } from "./Consent";
import { refresh, replace } from "../../importing/fetching";
import { RateLimitNote, RetryButton } from "./Progress";
import { reopenCount } from "./useRefresh";

export interface Props {
  listing: Listing;
  feed: Feed;
}

/** Says what fetched prices are, and keeps those on the page up to date. */
export function FeedNote({ listing, feed }: Props) {
  const service = SERVICES[feed.service];
  const isAgreed = hasAgreed(service.name);
  const mayAsk = servicesOn.value && isAgreed;
  /** What the visitor last pressed, unless the page has been opened again since. */
  const [pressed, press] = useState<{ isReplacing?: boolean; opening: number }>();
  const request = pressed?.opening === reopenCount.value ? pressed : undefined;
  const again = () => press({ opening: reopenCount.value });

  const { value: isDone, error } = useAsync(
    async (signal) => {
      if (mayAsk && request?.isReplacing) {
        const written = await replace(listing, feed);
        importState.value = doneWith([`${listing.symbol} has the prices of ${service.name}.`], written);
      } else if (mayAsk) await refresh(listing, { signal, isForced: Boolean(request) });
      return true;
    },
    [mayAsk, request, reopenCount.value],
  );
  const isBusy = !isDone && !error && mayAsk && (request || Date.now() >= feed.dueAt);
  return (
    <>
      <p class="muted small live-note">
        {service.explain(feed.symbol)}{" "}
        <span role="status">
          {isBusy && (
            <>
              Asking {service.name} for newer prices… <RateLimitNote />
            </>
          )}
          {isDone && request && `That is the latest finished day at ${service.name}. `}
        </span>
        {mayAsk && isDone && (
          <button type="button" class="link" onClick={again}>
            Check for newer prices
          </button>
        )}
      </p>
      {servicesOn.value && !isAgreed && (
        <div class="notice row spread">
          <p>These prices are not kept up to date.</p>
          <ConsentButton service={service} />
        </div>
      )}
      {error !== undefined && (
        <div class="notice warn row spread">
          <p role="alert">{(error as Error).message} The stored prices are unchanged.</p>
          {error instanceof JoinError ? (
            <button
              type="button"
              class="button"
              onClick={() => press({ isReplacing: true, opening: reopenCount.value })}
            >
              Replace them with {service.name}'s
            </button>
          ) : (
            <RetryButton error={error} again={again} />
          )}
        </div>
      )}
    </>
  );
}
