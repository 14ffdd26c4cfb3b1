import rules from "@spec/judge.json";
import { MOST_DAYS, type TrackRecord, trackRecord } from "../../engine/record";
import { route } from "../../ui/route";
import { adjust, ModelPicker, type Subject, SymbolPage } from "../symbol/SymbolPage";
import { scoredHorizon, scoresAt, verdictOf } from "../symbol/verdict";
import { dayOf, formatDay, formatNumber, plural } from "../../ui/format";
import { Segmented } from "../../ui/Segmented";
import { LiveRecord } from "./LiveRecord";
import { RecordChart } from "./RecordChart";
import { Baselines, Coverage, Misses } from "./Scores";
import "./record.css";

function Record({ subject, record }: { subject: Subject; record: TrackRecord }) {
  const { model, prices } = subject;
  const horizons = model.card.output === "odds" ? [1] : rules.horizons;
  const horizon = horizons.length > 1 ? scoredHorizon(Number(route.value.params.days) || 1) : 1;
  const scores = scoresAt(record.scorecard, horizon);
  const { origins } = record.forecast;
  const { cutoff } = model.card;
  return (
    <>
      <section class="card stack" aria-label="Track record">
        <div class="record-head">
          <div class="stack tight">
            <h2>{verdictOf(subject, scores)}</h2>
            {!scores && (
              <p class="muted">Open a file with more recent days, and the record is worked out here.</p>
            )}
            {scores && (
              <p class="muted small">
                {plural(scores.forecasts, "forecast")} {plural(horizon, "day")} ahead since{" "}
                {formatDay(prices.days[origins[0]])}, each replayed from the prices known on its day.
                {cutoff && ` The model saw nothing after ${formatDay(dayOf(cutoff))}.`}
                {origins.length === MOST_DAYS &&
                  ` Only the last ${formatNumber(MOST_DAYS)} days are checked.`}
              </p>
            )}
          </div>
          <div class="row fields">
            <ModelPicker symbol={prices.symbol} />
            <Segmented
              label="Trading days ahead"
              options={horizons.map((days) => [days, plural(days, "day")])}
              value={horizon}
              onChange={(days) => adjust({ days }, { replace: true })}
            />
          </div>
        </div>
        {scores?.range && <RecordChart record={record} horizon={horizon} />}
      </section>
      {scores && (
        <div class="grid">
          {scores.range && <Coverage range={scores.range} />}
          <Baselines scores={scores} />
          {scores.range && <Misses subject={subject} record={record} horizon={horizon} />}
        </div>
      )}
      <LiveRecord prices={prices} model={model.name} />
    </>
  );
}

export default function RecordView() {
  return (
    <SymbolPage work={({ model, prices }, signal) => trackRecord(model, prices, signal)}>
      {(subject, record) => <Record subject={subject} record={record} />}
    </SymbolPage>
  );
}
