import { useLayoutEffect } from "preact/hooks";
import { route } from "../../navigation/route";
import { setSymbolParams } from "../../navigation/selection";
import { chosenDay } from "../../navigation/chosenDay";
import { isLatest } from "../../forecasts/quoted";
import type { ForecastViewModel } from "../../widgets/forecast/viewModel";

/** The picked date that was last in reach. It outlasts the view, which a file that is being read takes away. */
let picked: { until: string; from: number; wasLatest: boolean; horizon: number } | undefined;

/**
 * The day that the address asks for. A picked date gives way to the same span ahead when the user looks back or
 * returns, or when newer prices have passed it.
 */
export function useChosenDay(forecast: ForecastViewModel) {
  const { until } = route.value.params;
  const from = forecast.prices.days[forecast.origin];
  const asked = chosenDay(forecast, route.value.params);
  const hasMoved = picked && picked.until === until && picked.from !== from;
  const days =
    hasMoved && (asked.miss || !picked?.wasLatest || !isLatest(forecast)) ? picked?.horizon : undefined;
  useLayoutEffect(() => {
    const isInReach = until && !asked.miss && !days;
    picked = isInReach
      ? { until, from, wasLatest: isLatest(forecast), horizon: asked.ahead.horizon }
      : undefined;
    if (days) setSymbolParams({ until: undefined, days }, { replace: true });
  });
  return days ? chosenDay(forecast, { days: String(days) }) : asked;
}
