import type { Prices } from "../../prices/prices";
import { formatDay, formatMoney } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { useAsync } from "../../ui/useAsync";
import { useDrop } from "../../ui/useDrop";
import { importFiles, stopImporting } from "./importer";
import { NotPrices } from "./NotPrices";
import { type ImportState, importState, type Offer } from "../../importing/status";
import "./importing.css";

function WhatWasRead({ days, close }: Prices) {
  const rows = [...new Set([0, days.length - 1])];
  const ends = rows.map((row) => `${formatMoney(close[row])} on ${formatDay(days[row])}`);
  return (
    <p class="muted">
      It was read as {ends.join(" to ")}. If your history is in several files, open them all together.
    </p>
  );
}

function Offers({ offers = [] }: { offers?: Offer[] }) {
  return offers.map(({ label, accept }) => (
    <button key={label} type="button" class="button" onClick={accept}>
      {label}
    </button>
  ));
}

function Stage({ state }: { state: ImportState }) {
  if (state.stage === "done") {
    return state.notes.length ? (
      <div class="notice row">
        <p role="status">{state.notes.join(" ")}</p>
        <Offers offers={state.offers} />
      </div>
    ) : null;
  }
  if (state.stage === "failed") {
    const isQuestion = Boolean(state.offers?.length);
    return (
      <section class="card import-status">
        <h1>
          {isQuestion
            ? "Do these prices belong together?"
            : `That ${state.edit ? "table" : "file"} can't be used`}
        </h1>
        <Problem error={state.message} />
        {state.tooFew && <WhatWasRead {...state.tooFew} />}
        {!isQuestion && <NotPrices />}
        <div class="row">
          <Offers offers={state.offers} />
          {state.edit && (
            <button type="button" class="button primary" onClick={state.edit}>
              Edit the table
            </button>
          )}
          <button type="button" class="button" onClick={() => stopImporting()}>
            Go back
          </button>
        </div>
      </section>
    );
  }
  return (
    <section class="card import-status">
      <h1 aria-live="polite">
        {state.stage === "reading" ? `Reading ${state.name}…` : "One question first"}
      </h1>
      <p class="muted">Your file stays on this device.</p>
      <button type="button" class="button" onClick={() => stopImporting()}>
        Cancel
      </button>
    </section>
  );
}

/** Takes dropped files, asks about them and tells what came of them. One on each page that opens files. */
export function ImportStatus({ sought }: { sought?: string }) {
  const isOver = useDrop((files) => importFiles(files, { sought }));
  const isAsking = ["asking", "choosing"].includes(importState.value.stage);
  const { latest: dialogs } = useAsync(() => (isAsking ? import("./dialogs") : undefined), [isAsking]);
  return (
    <>
      <Stage state={importState.value} />
      {isOver && <div class="drop-here">Drop your file. It stays on this device.</div>}
      {dialogs && <dialogs.Questions />}
    </>
  );
}
