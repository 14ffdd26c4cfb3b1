import type { TouchBand, TouchScores } from "../../judge/scorecard";
import { formatPercent, plural } from "../../ui/format";
import { touchesInWords } from "../../widgets/record/verdict";

function Touched({ band }: { band?: TouchBand }) {
  return <td class="number">{band ? `${formatPercent(band.touched)} of ${band.count}` : "–"}</td>;
}

export function Touches({ touch }: { touch: TouchScores }) {
  const chances = Object.keys({ ...touch.calibration, ...touch.calculator_calibration });
  return (
    <section class="card stack tight">
      <h2>Did the price get there?</h2>
      <p>{touchesInWords(touch)}</p>
      <table>
        <thead>
          <tr>
            <th>Odds given</th>
            <th class="number">Our odds</th>
            <th class="number">Historical</th>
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
        How many of the prices given those odds were touched, over {plural(touch.forecasts, "period")} that
        don't overlap. The fewer there are, the less it proves.
      </p>
    </section>
  );
}
