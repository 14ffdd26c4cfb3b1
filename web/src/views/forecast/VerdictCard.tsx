import { paramsOf } from "../../data/catalogue";
import { trackRecord } from "../../engine/record";
import { href } from "../../shell/route";
import type { Subject } from "../../symbol/SymbolPage";
import { scoredHorizon, scoresAt, verdictOf } from "../../symbol/verdict";
import { plural } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { useAsync } from "../../ui/useAsync";

/** The chart is drawn first, and someone who flicks through symbols starts no long job. */
const PAUSE_MS = 200;

export function VerdictCard({ subject, days }: { subject: Subject; days: number }) {
  const { listing, prices, model } = subject;
  const { value: record, error } = useAsync(
    async (signal) => {
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
      signal.throwIfAborted();
      return trackRecord(model, prices, signal);
    },
    [prices, model],
  );
  const horizon = scoredHorizon(days);
  const scores = record && scoresAt(record.scorecard, horizon);
  return (
    <section class="card stack tight verdict">
      <h2>How has it done?</h2>
      {error ? (
        <Problem error={error} />
      ) : record ? (
        <p>{verdictOf(subject, scores)}</p>
      ) : (
        <p class="skeleton" />
      )}
      <p class="muted small">
        {!record && !error && "Checking its past forecasts… "}
        {scores && `From ${plural(scores.forecasts, "forecast")}, ${plural(horizon, "day")} ahead. `}
        <a href={href("record", { ...paramsOf(listing), model: model.name, days: horizon })}>
          See the record
        </a>
      </p>
    </section>
  );
}
