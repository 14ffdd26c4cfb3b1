import type { TouchBand, TouchScores } from "../../judge/scorecard";
import { formatPercent, plural } from "../../ui/format";

function Touched({ band }: { band?: TouchBand }) {
  return <td class="number">{band ? `${formatPercent(band.touched)} of ${band.count}` : "–"}</td>;
}

function comparison({ vs_calculator: ratio, verdict }: TouchScores): string {
  if (ratio === null) return "The price never moved.";
  const lead = `${formatPercent(Math.abs(1 - ratio))} ${ratio < 1 ? "more" : "less"} accurate`;
  const luck = verdict === "better" || verdict === "worse" ? "" : ", which is within luck";
  return `Our odds were ${lead} than the usual calculator's${luck}.`;
}

export function Touches({ touch }: { touch: TouchScores }) {
  const chances = Object.keys({ ...touch.calibration, ...touch.calculator_calibration });
  return (
    <section class="card stack tight">
      <h2>Did the price get there?</h2>
      <p>{comparison(touch)}</p>
      <table>
        <thead>
          <tr>
            <th>Odds given</th>
            <th class="number">By us</th>
            <th class="number">By the calculator</th>
          </tr>
        </thead>
        <tbody>
          {chances.map((chance) => (
            <tr key={chance}>
              <td>About {chance}%</td>
              <Touched band={touch.calibration[chance]} />
              <Touched band={touch.calculator_calibration[chance]} />
            </tr>
          ))}
        </tbody>
      </table>
      <p class="muted small">
        How many of the prices given those odds were touched, over{" "}
        {plural(touch.forecasts, "separate period")}. The fewer there are, the more is luck. The calculator
        goes by the last 20 days' moves.
      </p>
    </section>
  );
}
