import type { Miss } from "../../forecasts/chosenDay";
import { formatDay, plural } from "../../ui/format";
import { route } from "../../ui/route";
import { adjust } from "../../ui/selection";
import { Spans } from "../../ui/Spans";
import type { Shown, ShownDay } from "./shown";

export function DateControl({ shown: { prices, origin, days }, ahead }: ShownDay) {
  return (
    <div class="dates">
      <Spans prices={prices} from={prices.days[origin]} first={days[0].day} ahead={ahead} onChange={adjust} />
    </div>
  );
}

/** Why there is no answer for the date that was asked for. */
export function OutOfReach({ shown, miss }: { shown: Shown; miss: Miss }) {
  const { days } = shown;
  return (
    <p class="notice warn" role="status">
      {miss === "too soon"
        ? `The forecast starts on ${formatDay(days[0].day)}. Choose that day or a later one.`
        : `This model sees ${plural(days.length, "trading day")} ahead, to ${formatDay(days[days.length - 1].day)}. Choose that day or an earlier one.`}{" "}
      {miss === "too far" && route.value.params.model && (
        <button type="button" class="link" onClick={() => adjust({ model: undefined })}>
          Use the site's usual model
        </button>
      )}
    </p>
  );
}
