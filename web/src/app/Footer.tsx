import { useEffect } from "preact/hooks";
import { backend } from "../engine/backendChoice";
import { isReturnVisit, offline, saveOffline, update } from "./offline";
import { formatBytes } from "../ui/format";
import { Icon } from "../ui/Icon";
import { href } from "../navigation/route";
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
        <button type="button" class="button" onClick={() => saveOffline({ agreed: true })}>
          <Icon name="download" /> Save for use offline ({formatBytes(state.bytes)})
        </button>
      )}
    </span>
  );
}

export function Footer() {
  return (
    <footer class="page row spread muted small">
      <p>
        Not investment advice. Everything runs on this device.
        <br />
        <a href={href("storage")}>Your data</a>
        {Object.entries(VIEWS).map(
          ([view, { label, isSpecialist }]) =>
            isSpecialist && (
              <span key={view} class="narrow-only">
                {" · "}
                <a href={hrefOfView(view)}>{label}</a>
              </span>
            ),
        )}
        <br />
        Charts by <a href="https://www.tradingview.com/">TradingView</a> Lightweight Charts™, © TradingView,
        Inc. <a href="licences.txt">Licences</a>
      </p>
      <RunningOn />
      <Offline />
      {update.value && (
        <p class="toast row" role="status">
          This site has been updated.
          <button type="button" class="button primary" onClick={update.value}>
            Refresh
          </button>
        </p>
      )}
    </footer>
  );
}
