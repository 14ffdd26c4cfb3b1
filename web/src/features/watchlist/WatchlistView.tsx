import contract from "@spec/contract.json";
import rules from "@spec/judge.json";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { listings, starred } from "../../store/catalogue";
import { modelLabel, modelsFor, openModel } from "../../store/models";
import { SinceLastVisit } from "../../widgets/news/SinceLastVisit";
import { ImportStatus } from "../../widgets/importing/ImportStatus";
import { OpenFile } from "../../widgets/importing/OpenFile";
import { route, setParams } from "../../navigation/route";
import { scoredHorizon } from "../../widgets/record/verdict";
import { formatNumber, plural } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { Segmented } from "../../ui/Segmented";
import { useAsync } from "../../ui/useAsync";
import { forecastRows, type Row } from "./rows";
import { Table } from "./Table";
import "./watchlist.css";

export default function WatchlistView() {
  // Starred symbols come first. A star that is given here moves no row until the next time.
  const all = useMemo(() => [...new Set([...starred.peek(), ...listings.value])], [listings.value]);
  const [published] = modelsFor("");
  const [rows, setRows] = useState<Row[]>([]);
  const { days, filter = "" } = route.value.params;
  const horizon = scoredHorizon(Number(days) || contract.defaultHorizon);
  useLayoutEffect(() => setRows([]), [all]);
  const { error } = useAsync(
    async (signal) => {
      for await (const group of forecastRows(await openModel(published), all, signal)) {
        signal.throwIfAborted();
        setRows((earlier) => [...earlier, ...group]);
      }
    },
    [all],
  );
  const wanted = filter.trim().toUpperCase();
  const shown = rows.filter(({ listing }) =>
    `${listing.symbol} ${listing.name}`.toUpperCase().includes(wanted),
  );
  const isBusy = rows.length < all.length && !error;
  return (
    <>
      <div class="page-head">
        <div>
          <h1>Watchlist</h1>
          <p class="muted" role="status">
            {isBusy
              ? `Forecasting ${formatNumber(rows.length)} of ${plural(all.length, "symbol")}…`
              : `${plural(rows.length, "symbol")}, forecast by the ${modelLabel(published.name).toLowerCase()}`}
          </p>
        </div>
        <div class="toolbar">
          <OpenFile />
        </div>
      </div>
      <ImportStatus />
      <SinceLastVisit />
      <Problem error={error} />
      <section class="card stack" aria-label="Symbols" aria-busy={isBusy}>
        <div class="row spread watch-controls">
          <input
            type="search"
            aria-label="Filter by symbol or name"
            placeholder="Filter"
            value={filter}
            onInput={(event) =>
              setParams({ filter: event.currentTarget.value || undefined }, { replace: true })
            }
          />
          <Segmented
            label="Trading days ahead"
            options={rules.horizons.map((ahead) => [ahead, plural(ahead, "day")])}
            value={horizon}
            onChange={(ahead) => setParams({ days: ahead }, { replace: true })}
          />
        </div>
        <Table rows={shown} horizon={horizon} />
        {!isBusy && !shown.length && <p class="muted">No symbol matches. Open a file to add one.</p>}
        <p class="muted small">
          Star a symbol, and the site opens on it and tells you what has happened to it. Each range runs from
          that symbol's own last price, and should hold 8 times in 10. “1 day in 20” is how often the model
          expected a move as large as the last. Prices tend to rise over time: higher odds of a rise are not a
          buy signal.
        </p>
      </section>
    </>
  );
}
