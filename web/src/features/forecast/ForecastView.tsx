import contract from "@spec/contract.json";
import type { RefObject } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { forecast } from "../../engine/engine";
import { modelsFor, openModel } from "../../engine/models";
import { daysAhead } from "../../engine/outlook";
import { bigDays } from "../../forecasts/bigDays";
import { yearOf } from "../../forecasts/horizons";
import { quoted, quotedPaths } from "../../forecasts/quoted";
import type { Prices } from "../../prices/prices";
import type { PriceChart } from "../../ui/charts/PriceChart";
import { dayOf } from "../../ui/format";
import { route } from "../../ui/route";
import { useAsync } from "../../ui/useAsync";
import { Problem } from "../../ui/Problem";
import { SinceLastVisit } from "../following/SinceLastVisit";
import type { Subject } from "../symbol/subject";
import { SymbolPage } from "../symbol/SymbolPage";
import { BigDaysNote } from "./BigDaysNote";
import type { Miss } from "./chosenDay";
import { DateControl, OutOfReach } from "./DateControl";
import { Details } from "./Details";
import { DirectionCard } from "./DirectionCard";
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

async function makeForecast(subject: Subject, asof?: string, compare?: string): Promise<Shown> {
  const { prices, model } = subject;
  const origin = originOf(prices, asof);
  const made = await forecast(model, prices, [origin]);
  const quote = quoted(made, yearOf(prices));
  const days = daysAhead(made, quote);
  const rival = modelsFor(prices.symbol).find(({ name }) => name === compare && name !== model.name);
  const rivals = rival && (await forecast(await openModel(rival), prices, [origin]));
  const other = rivals && { name: rivals.model.name, days: daysAhead(rivals, quoted(rivals, days.length)) };
  return {
    ...subject,
    ...quote,
    close: prices.close[origin],
    days,
    bigDays: bigDays(made, days.length),
    other,
  };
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
  const levelsNow = () => (basis ? levelsOf(basis) : []);
  return (
    <>
      {defaults && <DateControl shown={shown} ahead={ahead} />}
      <section class="card stack outlook" aria-label="Forecast">
        {defaults && miss && <OutOfReach shown={shown} miss={miss} />}
        <Headline shown={shown} ahead={ahead} />
        <FanChart shown={shown} ahead={ahead} levelsNow={levelsNow} handle={chart} />
        <BigDaysNote shown={shown} ahead={ahead} />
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
  const { asof, compare } = route.value.params;
  return (
    <SymbolPage
      work={(subject) => makeForecast(subject, asof, compare)}
      settings={[asof, compare]}
      banner={<SinceLastVisit />}
    >
      {(_, shown, isCurrent) => <Forecast shown={shown} isCurrent={isCurrent} />}
    </SymbolPage>
  );
}
