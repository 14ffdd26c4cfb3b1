import type { LiveScores, Prices } from "../../prices/prices";
import { modelLabel } from "../../store/models";
import { dayOf, formatChange, formatDay, formatNumber, formatPercent, plural } from "../../ui/format";
import { ScrollingTable } from "../../ui/ScrollingTable";

function Cells({ scores }: { scores: LiveScores }) {
  if (scores.coverage)
    return (
      <>
        <td class="number">{formatChange(1 - (scores.vs_walk ?? NaN))}</td>
        <td class="number">{formatPercent(scores.coverage["90"])}</td>
      </>
    );
  return (
    <td class="number muted" colSpan={2}>
      {scores.accuracy === undefined
        ? "No outcome yet"
        : `Right ${formatPercent(scores.accuracy)}, against ${formatPercent(scores.past_accuracy ?? NaN)}`}
    </td>
  );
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
        <thead>
          <tr>
            <th>Ahead</th>
            <th class="number">Scored</th>
            <th class="number">Accuracy</th>
            <th class="number">90% held</th>
          </tr>
        </thead>
        <tbody>
          {record.horizons.map((scores) => (
            <tr key={scores.horizon}>
              <th scope="row">{plural(scores.horizon, "day")}</th>
              <td class="number">{formatNumber(scores.forecasts)}</td>
              <Cells scores={scores} />
            </tr>
          ))}
        </tbody>
      </ScrollingTable>
    </section>
  );
}
