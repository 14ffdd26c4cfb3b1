import type { HorizonScores, Verdict } from "../../judge/scorecard";
import { formatPercent, plural } from "../../ui/format";
import { accuracyInWords } from "./verdict";

const BADGES: Record<Verdict, [words: string, tone: string]> = {
  "too narrow": ["Too narrow", "bad"],
  "too wide": ["Too wide", "warn"],
  better: ["Better than guessing", "good"],
  worse: ["Worse than guessing", "bad"],
  "no different": ["No better than guessing", ""],
  "too little data": ["Too few days to tell", "warn"],
};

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

/** A model's scores at one horizon, each beside its baseline's. */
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
        <Line name="Volatile days">
          {`It called ${plural(big.called, "day")} volatile, and ${share(big.right)} of them moved over twice the usual. ` +
            `Of the other days, ${share(big.others_big)} did.`}
        </Line>
      )}
    </section>
  );
}
