import { useState } from "preact/hooks";
import { deleteAll, exportHoldings, holdings } from "../store";
import { href } from "../../../ui/route";
import { ConfirmDelete } from "../../../ui/Confirm";
import { plural } from "../../../ui/format";
import { ExportOrDelete } from "../../../ui/ExportOrDelete";

export function HoldingsActions() {
  const [isAsking, setAsking] = useState(false);
  return (
    <div>
      <ExportOrDelete
        subject="holdings"
        shown=""
        onExport={exportHoldings}
        onDelete={() => setAsking(true)}
      />
      {isAsking && (
        <ConfirmDelete title="Delete all holdings?" onDelete={deleteAll} onClose={() => setAsking(false)}>
          This removes your holdings and exchange rates from this browser. Prices are kept.
        </ConfirmDelete>
      )}
    </div>
  );
}

/** The portfolio's card in "Your data". */
export function KeptHoldings() {
  const count = holdings.value?.length;
  return count ? (
    <section class="card row spread">
      <h2>
        <a href={href("portfolio")}>{plural(count, "holding")}</a>
      </h2>
      <HoldingsActions />
    </section>
  ) : null;
}
