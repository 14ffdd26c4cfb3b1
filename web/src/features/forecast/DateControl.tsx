import contract from "@spec/contract.json";
import type { Dated } from "../../prices/prices";
import { dayOf, formatDay, isoDate, plural } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { type Params, route } from "../../ui/route";
import { adjust } from "../../ui/selection";
import { horizonAsked, type Miss, SPAN_LABELS } from "./chosenDay";
import type { Shown, ShownDay } from "./shown";

interface SpansProps {
  prices: Dated;
  /** The day that is forecast from, and the first one that can be chosen. */
  from: number;
  first: number;
  ahead: { horizon: number; day: number };
  onChange: (params: Params, options: { replace: boolean }) => void;
}

/** The usual spans and any date, which the address holds as `days` or `until`. */
export function Spans({ prices, from, first, ahead, onChange }: SpansProps) {
  const { until, days } = route.value.params;
  const picked = dayOf(until ?? "");
  const rowsIn = (span?: string) => horizonAsked(prices, 0, { days: span });
  const pressed =
    !picked && Object.keys(SPAN_LABELS).find((span) => rowsIn(span) === (rowsIn(days) || ahead.horizon));
  return (
    <div class="segmented" role="group" aria-label="How far ahead">
      {Object.entries(SPAN_LABELS).map(([span, label]) => (
        <button
          key={span}
          type="button"
          aria-pressed={span === pressed}
          onClick={() => onChange({ days: span, until: undefined }, { replace: true })}
        >
          {label}
        </button>
      ))}
      <label class={pressed ? "any-date" : "any-date chosen"}>
        <Icon name="calendar" />
        {pressed ? "Date" : formatDay(picked || ahead.day, { year: false })}
        <input
          id="any-date"
          type="date"
          aria-label="Any date"
          min={isoDate(first)}
          max={isoDate(from + contract.yearOfEveryDay)}
          value={picked ? until : isoDate(ahead.day)}
          onClick={({ currentTarget }) => currentTarget.showPicker?.()}
          onChange={({ currentTarget: { value } }) =>
            onChange({ until: value || undefined, days: undefined }, { replace: true })
          }
        />
      </label>
    </div>
  );
}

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
