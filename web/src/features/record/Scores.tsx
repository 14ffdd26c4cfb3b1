import { paramsOf } from "../../store/catalogue";
import { band, zScoreOf } from "../../forecasts/distribution";
import { quantilesAt } from "../../forecasts/forecast";
import type { TrackRecord } from "../../engine/trackRecord";
import type { RangeScores } from "../../judge/scorecard";
import { href } from "../../navigation/route";
import { Change } from "../../ui/Change";
import type { SymbolContext } from "../../widgets/symbol/context";
import { formatChange, formatDay, formatPercent, isoDate } from "../../ui/format";

const MISSES_SHOWN = 5;

export function Coverage({ range }: { range: RangeScores }) {
  return (
    <section class="card stack">
      <h2>Did the ranges hold?</h2>
      {Object.entries(range.coverage).map(([percent, held]) => (
        <div key={percent} class="stack tight">
          <p class="row spread">
            <span>The {percent}% range</span> <b>held {formatPercent(held)}</b>
          </p>
          <div class="held" aria-hidden="true">
            <i style={{ width: `${100 * held}%` }} />
            <b style={{ left: `${percent}%` }} />
          </div>
        </div>
      ))}
      <p class="muted small">An honest range holds about as often as it says: the mark on each bar.</p>
    </section>
  );
}

export function Misses({
  context,
  record,
  horizon,
}: {
  context: SymbolContext;
  record: TrackRecord;
  horizon: number;
}) {
  const { forecast } = record;
  const bySurprise = record.outcomes[horizon]
    .filter(({ missed }) => missed)
    .map((outcome) => {
      const quantiles = quantilesAt(forecast, horizon, outcome.origin - forecast.origins[0]);
      return { ...outcome, quantiles, surprise: Math.abs(zScoreOf(quantiles, outcome.logReturn)) };
    })
    .sort((a, b) => b.surprise - a.surprise);
  // Forecasts from neighbouring days miss the same event.
  const worst: typeof bySurprise = [];
  for (const miss of bySurprise) {
    if (worst.length < MISSES_SHOWN && worst.every(({ origin }) => Math.abs(origin - miss.origin) >= horizon))
      worst.push(miss);
  }
  return (
    <section class="card stack tight">
      <h2>The biggest misses</h2>
      {worst.length ? (
        <table class="misses">
          <thead>
            <tr>
              <th>From</th>
              <th class="number">90% range</th>
              <th class="number">Actual</th>
            </tr>
          </thead>
          <tbody>
            {worst.map(({ origin, quantiles, logReturn }) => {
              const day = context.prices.days[origin];
              const then = {
                ...paramsOf(context.listing),
                model: context.model.name,
                days: horizon,
                asof: isoDate(day),
              };
              return (
                <tr key={origin}>
                  <td>
                    <a href={href("forecast", then)}>{formatDay(day)}</a>
                  </td>
                  <td class="number">
                    {band(quantiles, 90)
                      .map((end) => formatChange(Math.expm1(end)))
                      .join(" to ")}
                  </td>
                  <td class="number">
                    <Change by={Math.expm1(logReturn)} />
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      ) : (
        <p class="muted">The price has not left the 90% range.</p>
      )}
    </section>
  );
}
