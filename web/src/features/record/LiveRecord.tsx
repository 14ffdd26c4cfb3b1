import type { LiveScores, Prices } from "../../prices/prices";
import { modelLabel } from "../../store/models";
import { TableRows } from "../../ui/TableRows";
import { dayOf, formatChange, formatDay, formatNumber, formatPercent, plural } from "../../ui/format";
import { ScrollingTable } from "../../ui/ScrollingTable";

function rowOf({ horizon, forecasts, coverage, vs_walk, accuracy, past_accuracy }: LiveScores): string[] {
  const counted = [plural(horizon, "day"), formatNumber(forecasts)];
  if (coverage) return [...counted, formatChange(1 - (vs_walk ?? NaN)), formatPercent(coverage["90"])];
  if (accuracy === undefined) return [...counted, "No outcome yet", "–"];
  return [
    ...counted,
    `Right ${formatPercent(accuracy)}, against ${formatPercent(past_accuracy ?? NaN)}`,
    "–",
  ];
}

/** The ledger's scores, which the publisher worked out. Unlike the replay, they cannot be made afterwards. */
export function LiveRecord({ prices, model }: { prices: Prices; model: string }) {
  const record = prices.liveRecord?.find((one) => one.model === model);
  if (!record) return null;
  return (
    <section class="card stack" aria-label="Live record">
      <div class="stack tight">
        <h2 class="row">
          Live record <span class="badge info">Not a replay</span>
          {record.drift && <span class="badge warn">Ranges lately {record.drift}</span>}
        </h2>
        <p class="muted small">
          {modelLabel(model)}: {plural(record.recorded, "forecast")} published here since{" "}
          {formatDay(dayOf(record.since))}, each written down before its outcome was known and never changed.
          {record.recorded < 60 && " That is too few to be sure."} Accuracy is beside a simple guess.
        </p>
      </div>
      <ScrollingTable label="Live scores">
        <TableRows head={["Ahead", "Scored", "Accuracy", "90% held"]} rows={record.horizons.map(rowOf)} />
      </ScrollingTable>
    </section>
  );
}
