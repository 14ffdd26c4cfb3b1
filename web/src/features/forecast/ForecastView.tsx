import type { RefObject } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { quotedDailyQuantiles } from "../../forecasts/quoted";
import { mayBeShare } from "../../prices/security";
import { typedYield } from "../../store/yields";
import type { PriceChart } from "../../ui/charts/PriceChart";
import { route } from "../../navigation/route";
import { opening, selected, setSymbolParams } from "../../navigation/selection";
import { useAsync } from "../../ui/useAsync";
import { Problem } from "../../ui/Problem";
import { SinceLastVisit } from "../../widgets/news/SinceLastVisit";
import { SymbolPage } from "../../widgets/symbol/SymbolPage";
import { BigDaysNote } from "../../widgets/forecast/BigDaysNote";
import type { Miss } from "../../navigation/chosenDay";
import { OutOfReach } from "../../widgets/forecast/OutOfReach";
import { Spans } from "../../widgets/Spans";
import { Accuracy } from "./Accuracy";
import { ChartControls } from "./ChartControls";
import { DividendYield } from "../../widgets/forecast/DividendYield";
import { FanChart } from "../../widgets/forecast/FanChart";
import { Headline } from "./Headline";
import { type Defaults, defaultsFor, priceLinesOf } from "./questions/state";
import { SaveButtons } from "./SaveButtons";
import { makeViewModel, type ForecastViewModel, type ForecastDay } from "../../widgets/forecast/viewModel";
import { useChosenDay } from "./useChosenDay";
import "./forecast.css";

/** The questions under the forecast. Their code loads once there is a forecast to ask them of. */
function Questions(basis: ForecastDay & Defaults) {
  const { value: loaded, error } = useAsync(() => import("./questions/Questions"), []);
  return (
    <section class="card questions" aria-label="Questions">
      {loaded ? <loaded.Questions {...basis} /> : error !== undefined && <Problem error={error} />}
    </section>
  );
}

function Answers({
  forecast,
  ahead,
  miss,
  chart,
}: ForecastDay & { miss?: Miss; chart: RefObject<PriceChart | null> }) {
  const defaults = useMemo(
    () => (forecast.quantiles[0].length ? defaultsFor(forecast, quotedDailyQuantiles(forecast)) : undefined),
    [forecast],
  );
  const basis = defaults && !miss ? { forecast, ahead, ...defaults } : undefined;
  const showsDividends = mayBeShare(forecast.prices.security) || forecast.dividends.basis === "typed";
  const { span, style } = route.value.params;
  const getPriceLines = () => (basis ? priceLinesOf(basis) : []);
  return (
    <>
      {defaults && (
        <div class="dates">
          <Spans prices={forecast.prices} days={forecast.days} ahead={ahead} onChange={setSymbolParams} />
        </div>
      )}
      <section class="card stack range-card" aria-label="Forecast">
        {defaults && miss && <OutOfReach forecast={forecast} miss={miss} />}
        <Headline forecast={forecast} ahead={ahead} />
        <FanChart
          forecast={forecast}
          other={forecast.other}
          ahead={ahead}
          span={span}
          style={style}
          getPriceLines={getPriceLines}
          handle={chart}
        />
        <ChartControls forecast={forecast} />
        <div class="row chart-notes">
          <BigDaysNote forecast={forecast} ahead={ahead} />
          {defaults && showsDividends && <DividendYield forecast={forecast} />}
        </div>
      </section>
      {basis && <Questions {...basis} />}
    </>
  );
}

function Forecast({ forecast, isCurrent }: { forecast: ForecastViewModel; isCurrent: boolean }) {
  const chart = useRef<PriceChart>(null);
  const { ahead, miss } = useChosenDay(forecast);
  return (
    <div class="forecast">
      <Answers {...{ forecast, ahead, miss, chart }} />
      <div class="stack afterword">
        <Accuracy forecast={forecast} ahead={ahead} />
        <SaveButtons {...{ forecast, ahead, chart, isCurrent }} />
      </div>
    </div>
  );
}

function Welcome() {
  return (
    <p class="welcome">
      <strong>See where a price may go, and the odds.</strong>{" "}
      <span class="muted">Search for a stock, fund or coin.</span>
    </p>
  );
}

export default function ForecastView() {
  const { params } = route.value;
  const dividendYield = selected.value && typedYield(selected.value);
  const isFirstScreen = selected.value === opening.value || selected.value?.from === "sample";
  return (
    <SymbolPage
      work={(context) => makeViewModel(context, params)}
      settings={[params.asof, params.compare, params.spot, params.after, dividendYield]}
      welcome={isFirstScreen && <Welcome />}
      banner={<SinceLastVisit />}
    >
      {(_, forecast, isCurrent) => <Forecast forecast={forecast} isCurrent={isCurrent} />}
    </SymbolPage>
  );
}
