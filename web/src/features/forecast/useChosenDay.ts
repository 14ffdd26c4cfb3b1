import { useLayoutEffect } from "preact/hooks";
import { route } from "../../ui/route";
import { adjust } from "../../ui/selection";
import { chosenDay } from "../../forecasts/chosenDay";
import { isLatest, type Shown } from "./shown";

/** The picked date that was last in reach. It outlasts the view, which a file that is being read takes away. */
let picked: { until: string; from: number; wasLatest: boolean; horizon: number } | undefined;

/**
 * The day that the address asks for. A picked date gives way to the same span ahead when the user looks back or
 * returns, or when newer prices have passed it.
 */
export function useChosenDay(shown: Shown) {
  const { until } = route.value.params;
  const from = shown.prices.days[shown.origin];
  const asked = chosenDay(shown, route.value.params);
  const hasMoved = picked && picked.until === until && picked.from !== from;
  const days =
    hasMoved && (asked.miss || !picked?.wasLatest || !isLatest(shown)) ? picked?.horizon : undefined;
  useLayoutEffect(() => {
    const isInReach = until && !asked.miss && !days;
    picked = isInReach
      ? { until, from, wasLatest: isLatest(shown), horizon: asked.ahead.horizon }
      : undefined;
    if (days) adjust({ until: undefined, days }, { replace: true });
  });
  return days ? chosenDay(shown, { days: String(days) }) : asked;
}
