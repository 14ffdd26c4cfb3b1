import contract from "@spec/contract.json";
import type { RefObject } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { forecast, type Model } from "../../engine/engine";
import { modelsFor, openModel } from "../../engine/models";
import { daysAhead } from "../../engine/outlook";
import { bigDays } from "../../forecasts/bigDays";
import { yearOf } from "../../forecasts/horizons";
import { quoted, quotedPaths } from "../../forecasts/quoted";
import { fromSpot } from "../../forecasts/spot";
import type { Prices } from "../../prices/prices";
import { mayBeShare } from "../../prices/security";
import { typedYield, yieldsReady } from "../../store/yields";
import type { PriceChart } from "../../ui/charts/PriceChart";
import { dayOf } from "../../ui/format";
import { type Route, route } from "../../ui/route";
import { selected } from "../../ui/selection";
import { useAsync } from "../../ui/useAsync";
import { Problem } from "../../ui/Problem";
import { SinceLastVisit } from "../following/SinceLastVisit";
import { spotIn } from "../symbol/spot";
import type { Subject } from "../symbol/subject";
import { SymbolPage } from "../symbol/SymbolPage";
import { BigDaysNote } from "./BigDaysNote";
import type { Miss } from "../../forecasts/chosenDay";
import { DateControl, OutOfReach } from "./DateControl";
import { Details } from "./Details";
import { DirectionCard } from "./DirectionCard";
import { DividendYield } from "./DividendYield";
import { FanChart } from "./FanChart";
import { Headline } from "./Headline";
import { type Defaults, defaultsFor, levelsOf } from "./questions/state";
import { SaveButtons } from "./SaveButtons";
import type { Shown, ShownDay } from "./shown";
import { useChosenDay } from "./useChosenDay";
import { useRecord } from "./useRecord";
import { VerdictCard } from "./VerdictCard";
import "./forecast.css";

/** The last row on or before a date, but none with too little history. */
function originOf({ days }: Prices, date?: string): number {
  const last = days.length - 1;
  if (!date || Number.isNaN(dayOf(date))) return last;
  return Math.max(
    days.findLastIndex((day) => day <= dayOf(date)),
    Math.min(contract.minRows - 1, last),
  );
}

async function makeForecast(subject: Subject, params: Route["params"]): Promise<Shown> {
  const { listing, prices, model } = subject;
  await yieldsReady;
  const [origin, spot] = [originOf(prices, params.asof), spotIn(params, prices)];
  async function forecastBy(model: Model) {
    const made = await (spot
      ? fromSpot((each) => forecast(model, each), prices, spot)
      : forecast(model, prices, [origin]));
    const quote = quoted(made, yearOf(prices), { spot, dividendYield: typedYield(listing) });
    return { ...quote, days: daysAhead(made, quote), bigDays: bigDays(made, quote.quantiles.length) };
  }
  const own = await forecastBy(model);
  const rival = modelsFor(prices.symbol).find(({ name }) => name === params.compare && name !== model.name);
  const other = rival && { name: rival.name, days: (await forecastBy(await openModel(rival))).days };
  return { ...subject, ...own, close: prices.close[origin], other };
}

/** The questions under the forecast. Their code loads once there is a forecast to ask them of. */
function Questions(basis: ShownDay & Defaults) {
  const { value: loaded, error } = useAsync(() => import("./questions/Questions"), []);
  return (
    <section class="card questions" aria-label="Questions">
      {loaded ? <loaded.Questions {...basis} /> : error !== undefined && <Problem error={error} />}
    </section>
  );
}

function Answers({
  shown,
  ahead,
  miss,
  chart,
}: ShownDay & { miss?: Miss; chart: RefObject<PriceChart | null> }) {
  const defaults = useMemo(
    () => (shown.quantiles[0].length ? defaultsFor(shown, quotedPaths(shown)) : undefined),
    [shown],
  );
  const basis = defaults && !miss ? { shown, ahead, ...defaults } : undefined;
  const showsDividends = mayBeShare(shown.prices.security) || shown.dividends.basis === "typed";
  const levelsNow = () => (basis ? levelsOf(basis) : []);
  return (
    <>
      {defaults && <DateControl shown={shown} ahead={ahead} />}
      <section class="card stack outlook" aria-label="Forecast">
        {defaults && miss && <OutOfReach shown={shown} miss={miss} />}
        <Headline shown={shown} ahead={ahead} />
        <FanChart shown={shown} ahead={ahead} levelsNow={levelsNow} handle={chart} />
        <BigDaysNote shown={shown} ahead={ahead} />
        {defaults && showsDividends && <DividendYield shown={shown} />}
      </section>
      {basis && <Questions {...basis} />}
    </>
  );
}

/** Apart, so that the record's arrival redraws nothing else. */
function Record({ shown, ahead }: ShownDay) {
  const standing = useRecord(shown, ahead.horizon);
  return (
    <div class="grid">
      <VerdictCard subject={shown} standing={standing} />
      <DirectionCard shown={shown} ahead={ahead} skill={standing.scores?.direction.verdict} />
    </div>
  );
}

function Forecast({ shown, isCurrent }: { shown: Shown; isCurrent: boolean }) {
  const chart = useRef<PriceChart>(null);
  const { ahead, miss } = useChosenDay(shown);
  return (
    <div class="forecast">
      <Answers {...{ shown, ahead, miss, chart }} />
      <div class="stack afterword">
        <Record shown={shown} ahead={ahead} />
        <Details shown={shown} ahead={ahead} />
        <SaveButtons {...{ shown, ahead, chart, isCurrent }} />
      </div>
    </div>
  );
}

export default function ForecastView() {
  const { params } = route.value;
  const dividendYield = selected.value && typedYield(selected.value);
  return (
    <SymbolPage
      work={(subject) => makeForecast(subject, params)}
      settings={[params.asof, params.compare, params.spot, params.after, dividendYield]}
      banner={<SinceLastVisit />}
    >
      {(_, shown, isCurrent) => <Forecast shown={shown} isCurrent={isCurrent} />}
    </SymbolPage>
  );
}
