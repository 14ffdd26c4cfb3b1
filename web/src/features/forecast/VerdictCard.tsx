import { hrefOfView } from "../../ui/selection";
import type { Subject } from "../symbol/subject";
import { touchesInWords, verdictOf } from "../symbol/verdict";
import { plural } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import type { Standing } from "./useRecord";

export function VerdictCard({ subject, standing }: { subject: Subject; standing: Standing }) {
  const { horizon, isReady, scorecard, scores, error } = standing;
  return (
    <section class="card stack tight verdict">
      <h2>How has it done?</h2>
      {error ? (
        <Problem error={error} />
      ) : scorecard ? (
        <p>{verdictOf(subject, scorecard, horizon).join(" ")}</p>
      ) : (
        <p class="skeleton" />
      )}
      {scores?.touch && <p>{touchesInWords(scores.touch)}</p>}
      <p class="muted small">
        {!isReady && !error && "Checking its past forecasts… "}
        {scores && `From ${plural(scores.forecasts, "forecast")}, ${plural(horizon, "day")} ahead. `}
        <a href={hrefOfView("record")}>See the record</a>
      </p>
    </section>
  );
}
