import type { DailyForecast } from "../../engine/dailyForecast";
import type { DayAhead } from "../../engine/daysAhead";
import { expectedMove } from "../../forecasts/options";
import { formatChange, formatPercent } from "../../ui/format";
import { money, when } from "./phrases";
import "./likelyRange.css";

/** A day's 80% range and expected move, as the headline over the chart. */
export function LikelyRange({ forecast, ahead }: { forecast: DailyForecast; ahead: DayAhead }) {
  const { start } = forecast;
  const [low, high] = ahead.range(80);
  const move = expectedMove(ahead.quantiles);
  const decimals = move < 0.005 ? 2 : 1;
  return (
    <dl class="stats headline" aria-live="polite">
      <div>
        <dt>Likely range {when(ahead)}</dt>
        <dd>
          {money(forecast, low)} <span class="muted">to</span> {money(forecast, high)}
        </dd>
        <dd>80% chance · {[low, high].map((end) => formatChange(end / start - 1, decimals)).join(" to ")}</dd>
      </div>
      <div>
        <dt>Expected move</dt>
        <dd>±{formatPercent(move, decimals)}</dd>
        <dd>
          ±{money(forecast, move * start)} · <abbr title="One standard deviation">1 SD</abbr>
        </dd>
      </div>
    </dl>
  );
}
