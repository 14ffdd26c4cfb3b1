import { route } from "../../navigation/route";
import { setSymbolParams } from "../../navigation/selection";
import { Segmented } from "../../ui/Segmented";
import { hasCandles, HISTORY_ROWS } from "../../widgets/forecast/FanChart";
import type { ForecastViewModel } from "../../widgets/forecast/viewModel";

/** How much history the chart shows, and whether as candles. */
export function ChartControls({ forecast }: { forecast: ForecastViewModel }) {
  const { span, style } = route.value.params;
  const isCandles = style === "candles";
  return (
    <div class="chart-controls muted small">
      <span>History</span>
      <Segmented
        label="History shown"
        options={[[undefined, "Auto"], ...Object.keys(HISTORY_ROWS).map((name) => [name, name] as const)]}
        value={span}
        onChange={(next) => setSymbolParams({ span: next }, { replace: true })}
      />
      {hasCandles(forecast) && (
        <div class="segmented">
          <button
            type="button"
            aria-pressed={isCandles}
            onClick={() => setSymbolParams({ style: isCandles ? undefined : "candles" }, { replace: true })}
          >
            Candles
          </button>
        </div>
      )}
    </div>
  );
}
