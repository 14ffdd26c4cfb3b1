import contract from "@spec/contract.json";
import { useRef } from "preact/hooks";
import type { PriceChart } from "../../ui/charts/PriceChart";
import type { Prices } from "../../prices/prices";
import { forecast } from "../../engine/engine";
import { modelsFor, openModel } from "../../engine/models";
import { daysAhead } from "../../engine/outlook";
import { route } from "../../ui/route";
import { type Subject, SymbolPage } from "../symbol/SymbolPage";
import { dayOf } from "../../ui/format";
import { AboutData } from "./AboutData";
import { Controls } from "./Controls";
import { DayTable } from "./DayTable";
import { FanChart } from "./FanChart";
import { Guide } from "./Guide";
import { Headline, type Props } from "./Headline";
import { OddsCard, PriceOdds } from "./Odds";
import type { Shown } from "./shown";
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
  const days = daysAhead(await forecast(model, prices, [origin]));
  const rival = modelsFor(prices.symbol).find(({ name }) => name === compare && name !== model.name);
  const other = rival && {
    name: rival.name,
    days: daysAhead(await forecast(await openModel(rival), prices, [origin])),
  };
  return { ...subject, origin, close: prices.close[origin], days, other };
}

/** Apart, so that the record's arrival redraws nothing else. */
function Side({ shown, ahead }: Props) {
  const standing = useRecord(shown, ahead.horizon);
  return (
    <div class="side">
      <OddsCard shown={shown} ahead={ahead} standing={standing} />
      <VerdictCard subject={shown} standing={standing} />
      {ahead.quantiles.length > 0 && <PriceOdds key={shown.listing} shown={shown} ahead={ahead} />}
    </div>
  );
}

function Forecast({ shown, isCurrent }: { shown: Shown; isCurrent: boolean }) {
  const chart = useRef<PriceChart>(null);
  const ahead = shown.days[Number(route.value.params.days) - 1] ?? shown.days[shown.days.length - 1];
  const hasRanges = ahead.quantiles.length > 0;
  return (
    <div class="forecast">
      <section class="card stack main" aria-label="Forecast">
        <Headline shown={shown} ahead={ahead} />
        <FanChart shown={shown} ahead={ahead} handle={chart} />
      </section>
      <Side shown={shown} ahead={ahead} />
      <Controls shown={shown} chart={chart} isCurrent={isCurrent} />
      {hasRanges && <DayTable shown={shown} ahead={ahead} />}
      <div class="stack">
        <Guide />
        <AboutData {...shown} />
      </div>
    </div>
  );
}

export default function ForecastView() {
  const { asof, compare } = route.value.params;
  return (
    <SymbolPage work={(subject) => makeForecast(subject, asof, compare)} settings={[asof, compare]}>
      {(_, shown, isCurrent) => <Forecast shown={shown} isCurrent={isCurrent} />}
    </SymbolPage>
  );
}
