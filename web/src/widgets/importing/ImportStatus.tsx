import type { Prices } from "../../prices/prices";
import { Button } from "../../ui/Button";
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
    <Button key={label} onClick={accept}>
      {label}
    </Button>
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
      <section class="card empty import-status">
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
            <Button kind="primary" onClick={state.edit}>
              Edit the table
            </Button>
          )}
          <Button onClick={() => stopImporting()}>Go back</Button>
        </div>
      </section>
    );
  }
  return (
    <section class="card empty import-status">
      <h1 aria-live="polite">
        {state.stage === "reading" ? `Reading ${state.name}…` : "One question first"}
      </h1>
      <p class="muted">Your file stays on this device.</p>
      <Button onClick={() => stopImporting()}>Cancel</Button>
    </section>
  );
}

interface Props {
  sought?: string;
  /** Takes what is dropped, on a page that has files of its own kind. */
  onDrop?: (files: File[]) => void;
}

/** Takes dropped files, asks about them and tells what came of them. One on each page that opens files. */
export function ImportStatus({ sought, onDrop }: Props) {
  const isOver = useDrop(onDrop ?? ((files) => importFiles(files, { sought })));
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
