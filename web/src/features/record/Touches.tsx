import type { TouchBand, TouchScores } from "../../judge/scorecard";
import { formatPercent, plural } from "../../ui/format";
import { Line } from "./Scores";

function Outcome({ band }: { band?: TouchBand }) {
  return (
    <td class="number" title={band && `It said ${formatPercent(band.said)} on average.`}>
      {band ? `${formatPercent(band.touched)} of ${band.count}` : "–"}
    </td>
  );
}

function comparison({ vs_calculator: ratio, verdict }: TouchScores): string {
  if (ratio === null) return "The price never moved.";
  const words = `Our odds were ${formatPercent(Math.abs(1 - ratio))} ${ratio < 1 ? "more" : "less"} accurate`;
  return verdict === "better" || verdict === "worse" ? `${words}.` : `${words}, which is within luck.`;
}

export function Touches({ touch }: { touch: TouchScores }) {
  const chances = Object.keys({ ...touch.calibration, ...touch.calculator_calibration });
  return (
    <section class="card stack tight">
      <h2>Did the price get there?</h2>
      <table>
        <caption class="muted small">How often a price was touched, when the odds given were:</caption>
        <thead>
          <tr>
            <th>Odds given</th>
            <th class="number">By us</th>
            <th class="number">By a calculator</th>
          </tr>
        </thead>
        <tbody>
          {chances.map((chance) => (
            <tr key={chance}>
              <td>About {chance}%</td>
              <Outcome band={touch.calibration[chance]} />
              <Outcome band={touch.calculator_calibration[chance]} />
            </tr>
          ))}
        </tbody>
      </table>
      <Line name="Against the calculator" verdict={touch.verdict}>
        {`${comparison(touch)} The usual calculator goes by the last 20 days' moves. ` +
          `Six prices were tried in each of ${plural(touch.forecasts, "separate period")}.`}
      </Line>
    </section>
  );
}
