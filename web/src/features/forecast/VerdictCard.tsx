import { hrefOfView } from "../../navigation/selection";
import type { SymbolContext } from "../../widgets/symbol/context";
import { touchesInWords, verdictOf } from "../../widgets/record/verdict";
import { plural } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import type { RecordState } from "./useRecord";

export function VerdictCard({ context, record }: { context: SymbolContext; record: RecordState }) {
  const { horizon, isReady, scorecard, scores, error } = record;
  return (
    <section class="card stack tight verdict">
      <h2>How has it done?</h2>
      {error ? (
        <Problem error={error} />
      ) : scorecard ? (
        <p>{verdictOf(context, scorecard, horizon).join(" ")}</p>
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
