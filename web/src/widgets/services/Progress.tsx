import { someOf } from "../../prices/messages";
import { SERVICES } from "../../sources";
import { isServiceError } from "../../sources/service";
import { waitingFor } from "../../importing/connection";
import { Button } from "../../ui/Button";
import { ConsentButton, SwitchButton } from "./Consent";
import type { RefreshProgress } from "./useRefresh";

/** So many messages are shown, and so many symbols in each. */
const NAMED = 3;

/** Why nothing seems to happen, when that is the service's rate. */
export function RateLimitNote() {
  const [service] = waitingFor.value;
  return service ? (
    <span class="muted small">
      {service.name} takes {service.requestsPerMinute} requests a minute, so there is a short wait.
    </span>
  ) : null;
}

export function Progress({ progress: { done, total }, what }: { progress: RefreshProgress; what: string }) {
  return done < total ? (
    <div class="stack tight live-progress" role="status">
      <span>
        Updating {what}: {done} of {total}
      </span>
      <progress value={done} max={total} aria-label={`Updating ${what}`} />
      <RateLimitNote />
    </div>
  ) : null;
}

/** What may put an error right: another key, or another try. */
export function RetryButton({ error, again }: { error: unknown; again: () => void }) {
  return isServiceError(error, "key") ? (
    <ConsentButton service={SERVICES[error.service]} onAgreed={again} />
  ) : (
    <Button onClick={again}>Try again</Button>
  );
}

export function Failures({ failures, again }: Pick<RefreshProgress, "failures"> & { again: () => void }) {
  const unnamed = failures.slice(NAMED).flatMap(({ symbols }) => symbols);
  const errors = failures.map(({ error }) => error);
  return failures.length ? (
    <div class="notice warn row spread">
      <div role="alert">
        {failures.slice(0, NAMED).map(({ error, symbols }) => (
          <p key={error.message}>
            <b>Not updated: {someOf(symbols.slice(0, NAMED), symbols.length)}.</b> {error.message}
          </p>
        ))}
        {unnamed.length > 0 && <p>Nor were {unnamed.join(", ")}. Open one to see why.</p>}
      </div>
      <div class="row">
        {errors.some((error) => isServiceError(error, "lacking")) && (
          <SwitchButton service={SERVICES["Twelve Data"]} onAgreed={again} />
        )}
        <RetryButton error={errors.find((error) => isServiceError(error, "key"))} again={again} />
      </div>
    </div>
  ) : null;
}
