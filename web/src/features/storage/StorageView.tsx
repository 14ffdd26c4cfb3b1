import { useState } from "preact/hooks";
import { type Listing, loadPrices, paramsOf } from "../../store/catalogue";
import { deleteImport, imported } from "../../store/imported";
import { ImportStatus } from "../importing/ImportStatus";
import { OpenFile } from "../importing/OpenFile";
import { href } from "../../ui/route";
import { ConfirmDelete } from "../../ui/Confirm";
import { type Cell, downloadCsv } from "../../ui/download";
import { dayOf, formatDay, isoDate, plural } from "../../ui/format";
import { ExportOrDelete } from "../../ui/ExportOrDelete";
import { Problem } from "../../ui/Problem";
import { SavedRegressions } from "../lab/views/SavedRegressions";
import { KeptHoldings } from "../portfolio/views/KeptHoldings";

/** One file that this site, or `tickercast import`, reads back. */
async function exportPrices(listings: Listing[]): Promise<void> {
  const rows: Cell[][] = [["symbol", "date", "open", "high", "low", "close", "adj_close", "volume"]];
  for (const listing of listings) {
    const { symbol, days, open, high, low, close, adjClose, volume } = await loadPrices(listing);
    days.forEach((day, row) =>
      rows.push([
        symbol,
        isoDate(day),
        ...[open, high, low, close, adjClose, volume].map((column) => column[row]),
      ]),
    );
  }
  downloadCsv(`${listings.length > 1 ? "prices" : listings[0].symbol}.csv`, rows);
}

async function deleteAll(listings: Listing[]): Promise<void> {
  for (const { symbol } of listings) await deleteImport(symbol);
}

export default function StorageView() {
  const files = imported.value;
  const [doomed, setDoomed] = useState<Listing[]>();
  const [error, setError] = useState<unknown>();

  const actions = (listings: Listing[], name: string, shown?: string) => (
    <ExportOrDelete
      subject={name}
      shown={shown}
      onExport={() => exportPrices(listings).catch(setError)}
      onDelete={() => setDoomed(listings)}
    />
  );

  return (
    <>
      <div class="page-head">
        <div>
          <h1>Your data</h1>
          <p class="muted">What you import is kept in this browser, and is never sent anywhere.</p>
        </div>
        <div class="toolbar">
          <OpenFile />
        </div>
      </div>
      <ImportStatus />
      {error !== undefined && <Problem error={error} />}
      {files.length ? (
        <section class="card stack tight">
          <div class="row spread">
            <h2>{plural(files.length, "imported symbol")}</h2>
            <div>{actions(files, "all", "all")}</div>
          </div>
          <table>
            <thead>
              <tr>
                <th>Symbol</th>
                <th class="number">Last price</th>
                <th class="number">
                  <span class="visually-hidden">Export or delete</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {files.map((listing) => (
                <tr key={listing.symbol}>
                  <th scope="row">
                    <a href={href("forecast", paramsOf(listing))}>{listing.symbol}</a>
                  </th>
                  <td class="number">{formatDay(dayOf(listing.last))}</td>
                  <td class="number">{actions([listing], listing.symbol)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      ) : (
        <section class="card empty">
          <h2>No imported prices</h2>
          <p>Open, drop or paste a price history, and it will be here the next time you come.</p>
        </section>
      )}
      <KeptHoldings />
      <SavedRegressions />
      {doomed && (
        <ConfirmDelete
          title={`Delete ${doomed.length > 1 ? plural(doomed.length, "symbol") : doomed[0].symbol}?`}
          onDelete={() => void deleteAll(doomed).catch(setError)}
          onClose={() => setDoomed(undefined)}
        >
          This removes the prices from this browser. Your original files are not touched.
        </ConfirmDelete>
      )}
    </>
  );
}
