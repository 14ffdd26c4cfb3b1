import { setSymbolParams } from "../../navigation/selection";
import { Spans } from "../../widgets/Spans";
import type { ForecastDay } from "../../widgets/forecast/viewModel";

export function DateControl({ forecast: { prices, origin, days }, ahead }: ForecastDay) {
  return (
    <div class="dates">
      <Spans
        prices={prices}
        from={prices.days[origin]}
        first={days[0].day}
        ahead={ahead}
        onChange={setSymbolParams}
      />
    </div>
  );
}
