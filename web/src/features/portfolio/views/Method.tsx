import { modelLabel, modelsFor } from "../../../store/models";
import { reachOf } from "../../../forecasts/forecast";
import { formatDay, formatNumber, plural } from "../../../ui/format";
import type { Analysis } from "../analysis";

/** With fewer days than this, half a year's, correlations are little more than a guess. */
const ROUGH_DAYS = 125;

export function Method({ analysis: { scenarios }, horizon }: { analysis: Analysis; horizon: number }) {
  if (!scenarios) return null;
  const { days, scores } = scenarios.draws;
  const securities = scenarios.assets.filter(({ isCurrency }) => !isCurrency);
  const reach = securities.length ? reachOf(securities[0].forecast) : Infinity;
  return (
    <>
      {days.length < ROUGH_DAYS && securities.length > 1 && (
        <p class="notice warn">
          The holdings share only {plural(days.length, "day")} of prices, so these figures are rough.
        </p>
      )}
      <details class="small">
        <summary>How this is worked out</summary>
        <p class="muted">
          Each holding is forecast by the {modelLabel(modelsFor("")[0].name).toLowerCase()}.{" "}
          {reach < horizon &&
            `It sees ${plural(reach, "trading day")} ahead, and its range is widened from there. `}
          {formatNumber(scores[0].length)} outcomes are then drawn, in which holdings move together
          {days.length > 0 && ` as they have since ${formatDay(days[0])}`}, and more so in a large fall. The
          two losses are the value at risk at 95% and at 99%.
        </p>
        <p class="muted">
          A crash is replayed on what you hold today, with dividends where the prices include them. Press one
          to see each holding's part. None of this is a limit: the next crash may be worse.
        </p>
      </details>
    </>
  );
}
