import { paramsOf } from "../../store/catalogue";
import { band, zScoreOf } from "../../forecasts/distribution";
import { quantilesAt } from "../../forecasts/forecast";
import type { TrackRecord } from "../../engine/trackRecord";
import type { RangeScores } from "../../judge/scorecard";
import { href } from "../../navigation/route";
import { Meter } from "../../ui/Meter";
import { TableRows } from "../../ui/TableRows";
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
          <div class="coverage" aria-hidden="true">
            <Meter share={held} />
            <b style={{ left: `${percent}%` }} />
          </div>
        </div>
      ))}
      <p class="muted small">An honest range holds about as often as it says: the mark on each bar.</p>
    </section>
  );
}

export function Misses({
  listing,
  model,
  record,
  horizon,
}: SymbolContext & { record: TrackRecord; horizon: number }) {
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
  const rows = worst.map(({ origin, quantiles, logReturn }) => {
    const day = forecast.prices.days[origin];
    const then = { ...paramsOf(listing), model: model.name, days: horizon, asof: isoDate(day) };
    const ends = band(quantiles, 90).map((end) => formatChange(Math.expm1(end)));
    return [
      <a href={href("forecast", then)}>{formatDay(day)}</a>,
      ends.join(" to "),
      <Change by={Math.expm1(logReturn)} />,
    ];
  });
  return (
    <section class="card stack tight">
      <h2>The biggest misses</h2>
      {worst.length ? (
        <table class="misses">
          <TableRows head={["From", "90% range", "Actual"]} rows={rows} />
        </table>
      ) : (
        <p class="muted">The price has not left the 90% range.</p>
      )}
    </section>
  );
}
