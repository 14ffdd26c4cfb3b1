import { hrefOfView } from "../../navigation/selection";
import type { SymbolContext } from "../../widgets/symbol/context";
import { verdictOf } from "../../widgets/record/verdict";
import { plural } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import type { RecordState } from "./useRecord";

export function VerdictCard({ context, record }: { context: SymbolContext; record: RecordState }) {
  const { horizon, isReady, scorecard, scores, error } = record;
  const [lead, next] = scorecard ? verdictOf(context, scorecard, horizon) : [];
  return (
    <section class="card stack tight verdict">
      <h2>Forecast accuracy</h2>
      {error ? (
        <Problem error={error} />
      ) : lead ? (
        <>
          <p class="lead">{lead}</p>
          {next && <p>{next}</p>}
        </>
      ) : (
        <p class="skeleton" />
      )}
      <p class="muted small">
        {!isReady && !error && "Checking its past forecasts… "}
        {scores &&
          `${context.prices.symbol} has ${plural(scores.forecasts, "past forecast")}, ${plural(horizon, "day")} ahead. `}
        <a href={hrefOfView("record")}>See the record</a>
      </p>
    </section>
  );
}
