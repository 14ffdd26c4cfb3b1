import { useState } from "preact/hooks";
import { deleteAll, holdings } from "../../../store/holdings";
import { href } from "../../../ui/route";
import { ConfirmDelete } from "../../../ui/Confirm";
import { plural } from "../../../ui/format";
import { ExportOrDelete } from "../../../ui/ExportOrDelete";
import { downloadCsv } from "../../../ui/download";

/** A file that "Import holdings" reads back. */
function exportHoldings(): void {
  const rows = (holdings.peek() ?? []).map(({ symbol, quantity, name = "", unit = "" }) => [
    symbol,
    quantity,
    name,
    unit,
  ]);
  downloadCsv("holdings.csv", [["symbol", "quantity", "name", "priced_in"], ...rows]);
}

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
