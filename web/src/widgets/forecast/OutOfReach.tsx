import type { Miss } from "../../navigation/chosenDay";
import { route } from "../../navigation/route";
import { setSymbolParams } from "../../navigation/selection";
import { Button } from "../../ui/Button";
import { formatDay, plural } from "../../ui/format";
import type { ForecastViewModel } from "./viewModel";

/** Why there is no answer for the date that was asked for. */
export function OutOfReach({ forecast, miss }: { forecast: ForecastViewModel; miss: Miss }) {
  const { days } = forecast;
  return (
    <p class="notice warn" role="status">
      {miss === "too soon"
        ? `The forecast starts on ${formatDay(days[0].day)}. Choose that day or a later one.`
        : `This model sees ${plural(days.length, "trading day")} ahead, to ${formatDay(days[days.length - 1].day)}. Choose that day or an earlier one.`}{" "}
      {miss === "too far" && route.value.params.model && (
        <Button kind="link" onClick={() => setSymbolParams({ model: undefined })}>
          Use the site's usual model
        </Button>
      )}
    </p>
  );
}
