import { useEffect } from "preact/hooks";
import { backend } from "../engine/backendChoice";
import { isReturnVisit, offline, saveOffline, update } from "./offline";
import { Button } from "../ui/Button";
import { formatBytes } from "../ui/format";
import { Icon } from "../ui/Icon";
import { hrefOfView } from "../navigation/selection";
import { RunningOn } from "./RunningOn";
import { VIEWS } from "./views";

/** Saving waits for the first forecast, or for this long on a view that makes none. */
const WAIT_MS = 5000;
const AFTER_FORECAST_MS = 1000;

function Offline() {
  const state = offline.value;
  const delay = isReturnVisit ? 0 : backend.value ? AFTER_FORECAST_MS : WAIT_MS;
  useEffect(() => {
    const timer = setTimeout(() => offline.value.stage === "unavailable" && saveOffline(), delay);
    return () => clearTimeout(timer);
  }, [delay]);
  return (
    <span role="status">
      {state.stage === "ready" && (
        <span class="badge good">
          <Icon name="check" /> Ready offline
        </span>
      )}
      {state.stage === "saving" && "Saving for use offline…"}
      {state.stage === "failed" && "Not saved for use offline. It will be tried again next time."}
      {state.stage === "asking" && (
        <Button icon="download" onClick={() => saveOffline({ agreed: true })}>
          Save for use offline ({formatBytes(state.bytes)})
        </Button>
      )}
    </span>
  );
}

export function Footer() {
  return (
    <footer class="page stack tight muted small">
      <div class="row links">
        {Object.entries(VIEWS).map(
          ([view, { label, icon, isWideOnly }]) =>
            (!icon || isWideOnly) && (
              <a key={view} class={icon && "narrow-only"} href={hrefOfView(view)}>
                {label}
              </a>
            ),
        )}
        <a href="licences.txt">Licences</a>
        <Offline />
      </div>
      <p>
        Not investment advice. Everything runs on this device. Charts by{" "}
        <a href="https://www.tradingview.com/">TradingView</a> Lightweight Charts™, © TradingView, Inc.
      </p>
      <RunningOn />
      {update.value && (
        <p class="toast row" role="status">
          This site has been updated.
          <Button kind="primary" onClick={update.value}>
            Refresh
          </Button>
        </p>
      )}
    </footer>
  );
}
