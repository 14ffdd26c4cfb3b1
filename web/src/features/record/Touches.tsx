import type { TouchBand, TouchScores } from "../../judge/scorecard";
import { TableRows } from "../../ui/TableRows";
import { formatPercent, plural } from "../../ui/format";
import { touchesInWords } from "../../widgets/record/verdict";

const touched = (band?: TouchBand) => (band ? `${formatPercent(band.touched)} of ${band.count}` : "–");

export function Touches({ touch }: { touch: TouchScores }) {
  const { calibration: ours, calculator_calibration: historical } = touch;
  const rows = Object.keys({ ...ours, ...historical }).map((chance) => [
    `About ${chance}%`,
    touched(ours[chance]),
    touched(historical[chance]),
  ]);
  return (
    <section class="card stack tight">
      <h2>Did the price get there?</h2>
      <p>{touchesInWords(touch)}</p>
      <table>
        <TableRows head={["Odds given", "Our odds", "Historical"]} rows={rows} />
      </table>
      <p class="muted small">
        How many of the prices given those odds were touched, over {plural(touch.forecasts, "period")} that
        don't overlap. The fewer there are, the less it proves.
      </p>
    </section>
  );
}
