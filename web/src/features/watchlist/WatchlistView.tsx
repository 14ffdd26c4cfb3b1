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
import { Button } from "../../ui/Button";
import { downloadCsv } from "../../ui/download";
import { formatNumber, plural } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { Segmented } from "../../ui/Segmented";
import { Select } from "../../ui/Select";
import { useAsync } from "../../ui/useAsync";
import { sorted, watchlistTable } from "./columns";
import { filtered, FILTERS } from "./filters";
import { forecastRows, type Row } from "./rows";
import { Table } from "./Table";
import { VOLATILITY_DAYS } from "./volatility";
import "./watchlist.css";

export default function WatchlistView() {
  // Starred symbols come first. A star that is given here moves no row until the next time.
  const all = useMemo(() => [...new Set([...starred.peek(), ...listings.value])], [listings.value]);
  const [published] = modelsFor("");
  const [rows, setRows] = useState<Row[]>([]);
  const { params } = route.value;
  const { days, filter = "", sort = "" } = params;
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
  const shown = sorted(filtered(rows, horizon, params), horizon, sort);
  const isBusy = rows.length < all.length && !error;
  return (
    <>
      <div class="page-head">
        <div>
          <h1>Watchlist</h1>
          <p class="muted" role="status">
            {isBusy
              ? `Forecasting ${formatNumber(rows.length)} of ${plural(all.length, "symbol")}…`
              : `${shown.length < rows.length ? `${formatNumber(shown.length)} of ` : ""}${plural(rows.length, "symbol")}, forecast by the ${modelLabel(published.name).toLowerCase()}`}
          </p>
        </div>
        <div class="toolbar">
          <OpenFile />
          <Button
            icon="download"
            disabled={isBusy || !shown.length}
            onClick={() => downloadCsv("watchlist.csv", watchlistTable(shown, horizon))}
          >
            Download CSV
          </Button>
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
        <div class="watch-filters">
          {Object.entries(FILTERS).map(([name, [label, choices]]) => (
            <Select
              key={name}
              label={name === "earnings" ? `${label} within ${plural(horizon, "day")}` : label}
              options={[
                ["", "All"],
                ...Object.entries(choices).map(([choice, [text]]) => [choice, text] as const),
              ]}
              value={params[name] ?? ""}
              onChange={(choice) => setParams({ [name]: choice || undefined }, { replace: true })}
            />
          ))}
        </div>
        <Table rows={shown} horizon={horizon} />
        {!isBusy && !shown.length && (
          <p class="muted">No symbol matches. Widen the filters, or open a file to add one.</p>
        )}
        <p class="muted small">
          Volatility is that of the last {VOLATILITY_DAYS} days, as a yearly figure. At the 90th percentile,
          it was lower on 90% of the symbol's own past year. A guess at earnings goes by when past large moves
          came. Each range runs from the symbol's own last price, with an 80% chance of holding. “1 day in 20”
          is how often the model expected a move as large as the last. None of these tells which way a price
          will go. Star a symbol, and the site tells you what has happened to it.
        </p>
      </section>
    </>
  );
}
