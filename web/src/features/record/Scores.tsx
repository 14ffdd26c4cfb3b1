import { paramsOf } from "../../store/catalogue";
import { band, scoreOf } from "../../forecasts/distribution";
import { quantilesAt } from "../../forecasts/forecast";
import type { TrackRecord } from "../../engine/record";
import type { HorizonScores, RangeScores, Verdict } from "../../judge/scorecard";
import { href } from "../../ui/route";
import { accuracyInWords } from "../symbol/verdict";
import { Change } from "../../ui/Change";
import type { Subject } from "../symbol/subject";
import { formatChange, formatDay, formatPercent, isoDate, plural } from "../../ui/format";

const BADGES: Record<Verdict, [words: string, tone: string]> = {
  "too narrow": ["Too narrow", "bad"],
  "too wide": ["Too wide", "warn"],
  better: ["Better than guessing", "good"],
  worse: ["Worse than guessing", "bad"],
  "no different": ["No better than guessing", ""],
  "too little data": ["Too few days to tell", "warn"],
};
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

function Line({ name, verdict, children }: { name: string; verdict?: Verdict; children: string }) {
  return (
    <div>
      <div class="row spread">
        <h3>{name}</h3>
        {verdict && <span class={`badge ${BADGES[verdict][1]}`}>{BADGES[verdict][0]}</span>}
      </div>
      <p class="muted small">{children}</p>
    </div>
  );
}

export function Baselines({ scores }: { scores: HorizonScores }) {
  const { range, median, odds, direction, big_days: big } = scores;
  const share = (value: number | null, decimals = 0) => formatPercent(value ?? NaN, decimals);
  return (
    <section class="card stack">
      <h2>Against simple guesses</h2>
      {range && (
        <Line name="Ranges" verdict={range.verdict}>
          {`They were ${accuracyInWords(range.vs_walk)}: the last price, give or take the past year's usual move.`}
        </Line>
      )}
      <Line name="Up or down" verdict={direction.verdict}>
        {!direction.moves
          ? "The price never moved by over 1%."
          : `Right on ${share(direction.accuracy)} of ${plural(direction.moves, "move")} over 1%. ` +
            `Always guessing the more common side got ${share(direction.past_accuracy)}.`}
      </Line>
      {median ? (
        <Line name="Middle price">
          {`Off by ${share(median.mape / 100, 2)} on average. Guessing “no change” was off by ${share(median.last_mape / 100, 2)}.`}
        </Line>
      ) : (
        <Line name="Down, flat or up">
          {`Right ${share(odds.accuracy)} of the time. Always guessing the commonest got ${share(odds.past_accuracy)}.`}
        </Line>
      )}
      {big && big.called > 0 && (
        <Line name="Big days">
          {`It called ${plural(big.called, "day")} big, and ${share(big.right)} of them moved over twice the usual. ` +
            `Of the other days, ${share(big.others_big)} did.`}
        </Line>
      )}
    </section>
  );
}

export function Misses({
  subject,
  record,
  horizon,
}: {
  subject: Subject;
  record: TrackRecord;
  horizon: number;
}) {
  const { forecast } = record;
  const bySurprise = record.outcomes[horizon]
    .filter(({ missed }) => missed)
    .map((outcome) => {
      const quantiles = quantilesAt(forecast, horizon, outcome.origin - forecast.origins[0]);
      return { ...outcome, quantiles, surprise: Math.abs(scoreOf(quantiles, outcome.logReturn)) };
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
              const day = subject.prices.days[origin];
              const then = {
                ...paramsOf(subject.listing),
                model: subject.model.name,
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
