import { useState } from "preact/hooks";
import { type Listing, loadPrices, paramsOf } from "../../store/catalogue";
import { deleteImports } from "../../store/editing";
import { holdings } from "../../store/holdings";
import { imported } from "../../store/imported";
import { ImportStatus } from "../../widgets/importing/ImportStatus";
import { importFiles } from "../../widgets/importing/importer";
import { today } from "../../prices/calendars";
import { makeBackup } from "../../store/backup";
import { TableRows } from "../../ui/TableRows";
import { Button } from "../../ui/Button";
import { FileButton } from "../../ui/FileButton";
import { plansById } from "../../store/plans";
import { Agreements } from "../../widgets/services/Agreements";
import { DeleteEverything } from "./DeleteEverything";
import { pricesCsv } from "./pricesCsv";
import { TypedNotes } from "./TypedNotes";
import { UndoList } from "./UndoList";
import { HoldingsActions } from "../../widgets/HoldingsActions";
import { href } from "../../navigation/route";
import { ConfirmDelete } from "../../ui/ConfirmDelete";
import { download } from "../../ui/download";
import { dayOf, formatDay, isoDate, plural } from "../../ui/format";
import { ExportOrDelete } from "../../ui/ExportOrDelete";
import { Problem } from "../../ui/Problem";
import { SavedRegressions } from "../../widgets/SavedRegressions";

async function exportPrices(listings: Listing[]): Promise<void> {
  const name = listings.length > 1 ? "prices" : listings[0].symbol;
  download(`${name}.csv`, pricesCsv(await Promise.all(listings.map(loadPrices))));
}

async function saveBackup(): Promise<void> {
  download(`tickercast-backup-${isoDate(today())}.json`, await makeBackup());
}

function KeptHoldings() {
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

function KeptPlans() {
  const { length } = [...(plansById.value?.values() ?? [])].flat();
  return length ? (
    <section class="card row spread" aria-label="Your plans">
      <h2>
        <a href={href("plans")}>{plural(length, "plan")}</a>
      </h2>
      <p class="muted small">Export or delete them there.</p>
    </section>
  ) : null;
}

export default function StorageView() {
  const files = imported.value;
  const [toDelete, setToDelete] = useState<Listing[]>();
  const [error, setError] = useState<unknown>();

  const actions = (listings: Listing[], name: string, suffix?: string) => (
    <ExportOrDelete
      name={name}
      suffix={suffix}
      onExport={() => exportPrices(listings).catch(setError)}
      onDelete={() => setToDelete(listings)}
    />
  );

  const rows = files.map((listing) => [
    <a href={href("forecast", paramsOf(listing))}>{listing.symbol}</a>,
    formatDay(dayOf(listing.last)),
    actions([listing], listing.symbol),
  ]);

  return (
    <>
      <div>
        <h1>Your data</h1>
        <p class="muted">
          It is all kept in this browser. A price service that you agree to is told only symbols and its own
          key.
        </p>
      </div>
      <section class="card page-head" aria-label="Backup">
        <div>
          <h2>Backup</h2>
          <p class="muted small">
            One file with all of it, to restore here or on another device. Keep one: a browser may clear its
            data, and Safari does after a week without a visit. An installed app is spared, but in Safari it
            starts empty, so back up, install and restore.
          </p>
        </div>
        <div class="row">
          <Button kind="primary" icon="download" onClick={() => saveBackup().catch(setError)}>
            Download a backup
          </Button>
          <FileButton onFiles={importFiles}>Restore a backup</FileButton>
        </div>
      </section>
      <ImportStatus />
      <Problem error={error} />
      {files.length ? (
        <section class="card stack tight">
          <div class="row spread">
            <h2>{plural(files.length, "imported symbol")}</h2>
            <div>{actions(files, "all", "all")}</div>
          </div>
          <table>
            <TableRows head={["Symbol", "Last price", ""]} rows={rows} />
          </table>
        </section>
      ) : (
        <section class="card empty">
          <h2>No imported prices</h2>
          <p>Open, drop or paste a price history, and it will be here the next time you come.</p>
        </section>
      )}
      <Agreements />
      <KeptHoldings />
      <KeptPlans />
      <SavedRegressions />
      <TypedNotes />
      <UndoList />
      <DeleteEverything />
      {toDelete && (
        <ConfirmDelete
          title={`Delete ${toDelete.length > 1 ? plural(toDelete.length, "symbol") : toDelete[0].symbol}?`}
          onDelete={() => void deleteImports(toDelete).catch(setError)}
          onClose={() => setToDelete(undefined)}
        >
          This removes your prices from this browser, with the star and plans of any symbol that this site
          doesn't publish. Your original files are not touched.
        </ConfirmDelete>
      )}
    </>
  );
}
