import contract from "@spec/contract.json";
import { MOST_DAYS, type TrackRecord, trackRecord } from "../../engine/trackRecord";
import { route } from "../../navigation/route";
import { setSymbolParams } from "../../navigation/selection";
import type { SymbolContext } from "../../widgets/symbol/context";
import { ModelPicker, SymbolPage } from "../../widgets/symbol/SymbolPage";
import { scoredHorizon, scoresAt, verdictOf } from "../../widgets/record/verdict";
import { dayOf, formatDay, formatNumber, plural } from "../../ui/format";
import { Segmented } from "../../ui/Segmented";
import { horizonAsked } from "../../navigation/chosenDay";
import { recordHorizons } from "../../judge/scorecard";
import { LiveRecord } from "./LiveRecord";
import { RecordChart } from "./RecordChart";
import { Baselines } from "../../widgets/record/Baselines";
import { Coverage, Misses } from "./Scores";
import { Touches } from "./Touches";
import "./record.css";

function Record({ context, record }: { context: SymbolContext; record: TrackRecord }) {
  const { model, prices } = context;
  const horizons = recordHorizons(model.card);
  const asked = horizonAsked(prices, prices.days.length - 1, route.value.params);
  const horizon = scoredHorizon(asked || contract.defaultHorizon, horizons);
  const [headline, ...details] = verdictOf(context, record.scorecard, horizon);
  const scores = scoresAt(record.scorecard, horizon);
  const { origins } = record.forecast;
  const { cutoff } = model.card;
  return (
    <>
      <section class="card stack" aria-label="Track record">
        <div class="page-head record-head">
          <div class="stack tight">
            <h2>{headline}</h2>
            {details.length > 0 && <p>{details.join(" ")}</p>}
            {!scores && (
              <p class="muted">Open a longer or more recent history, and the record is worked out here.</p>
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
              onChange={(days) => setSymbolParams({ days, until: undefined }, { replace: true })}
            />
          </div>
        </div>
        {scores?.range && <RecordChart record={record} horizon={horizon} />}
      </section>
      {scores && (
        <div class="grid record-cards">
          {scores.range && <Coverage range={scores.range} />}
          {scores.touch && <Touches touch={scores.touch} />}
          <Baselines scores={scores} />
          {scores.range && <Misses {...context} record={record} horizon={horizon} />}
        </div>
      )}
      <LiveRecord prices={prices} model={model.name} />
    </>
  );
}

export default function RecordView() {
  return (
    <SymbolPage work={({ model, prices }, signal) => trackRecord(model, prices, signal)}>
      {(context, record) => <Record context={context} record={record} />}
    </SymbolPage>
  );
}
