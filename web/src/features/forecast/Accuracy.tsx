import { trackRecord } from "../../engine/trackRecord";
import { recordHorizons } from "../../judge/scorecard";
import { hrefOfView } from "../../navigation/selection";
import { plural } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { useAsync } from "../../ui/useAsync";
import type { ForecastDay } from "../../widgets/forecast/viewModel";
import { scoredHorizon, scoresAt, verdictOf } from "../../widgets/record/verdict";
import { Details } from "./Details";

/** The chart is drawn first, and someone who flicks through symbols starts no long job. */
const PAUSE_MS = 200;

/**
 * The track record's verdict at the nearest scored horizon, over the details that cite it. It is a component of
 * its own, so that the record's arrival redraws neither the chart nor the questions.
 */
export function Accuracy({ forecast, ahead }: ForecastDay) {
  const { prices, model } = forecast;
  const { value: scorecard, error } = useAsync(
    async (signal) => {
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
      signal.throwIfAborted();
      return (await trackRecord(model, prices, signal)).scorecard;
    },
    [prices, model],
  );
  const horizon = scoredHorizon(ahead.horizon, recordHorizons(model.card));
  const scores = scorecard && scoresAt(scorecard, horizon);
  const [lead, next] = scorecard ? verdictOf(forecast, scorecard, horizon) : [];
  return (
    <>
      <section class="card stack tight verdict">
        <h2>Forecast accuracy</h2>
        {error ? <Problem error={error} /> : <p class={lead ? "lead" : "skeleton"}>{lead}</p>}
        {next && <p>{next}</p>}
        <p class="muted small">
          {!scorecard && !error && "Checking its past forecasts… "}
          {scores &&
            `${prices.symbol} has ${plural(scores.forecasts, "past forecast")}, ${plural(horizon, "day")} ahead. `}
          <a href={hrefOfView("record")}>See the record</a>
        </p>
      </section>
      <Details forecast={forecast} ahead={ahead} skill={scores?.direction.verdict} />
    </>
  );
}
