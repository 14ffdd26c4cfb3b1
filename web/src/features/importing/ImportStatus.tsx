import type { Prices } from "../../prices/prices";
import { href } from "../../ui/route";
import { formatDay, formatMoney } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { importing, stopImporting } from "./importer";

function WhatWasRead({ days, close }: Prices) {
  const rows = [...new Set([0, days.length - 1])];
  const ends = rows.map((row) => `${formatMoney(close[row])} on ${formatDay(days[row])}`);
  return (
    <p class="muted">
      It was read as {ends.join(" to ")}. If your history is in several files, open them all together.
    </p>
  );
}

export const NotPrices = () => (
  <p class="muted">
    Is it a list of what you own? Import that in <a href={href("portfolio")}>Portfolio</a>.
  </p>
);

export function ImportStatus() {
  const state = importing.value;
  if (state.stage === "done") {
    return state.notes.length ? (
      <p class="notice" role="status">
        {state.notes.slice(-3).join(" ")}
      </p>
    ) : null;
  }
  return (
    <section class="card import-status">
      {state.stage === "failed" ? (
        <>
          <h1>That file can't be used</h1>
          <Problem error={state.message} />
          {state.tooFew && <WhatWasRead {...state.tooFew} />}
          <NotPrices />
        </>
      ) : (
        <>
          <h1 aria-live="polite">
            {state.stage === "reading" ? `Reading ${state.name}…` : "One question first"}
          </h1>
          <p class="muted">Your file stays on this device.</p>
        </>
      )}
      <button type="button" class="button" onClick={() => stopImporting()}>
        {state.stage === "failed" ? "Go back" : "Cancel"}
      </button>
    </section>
  );
}
