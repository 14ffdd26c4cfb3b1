import { horizonAsked, SPAN_LABELS } from "../navigation/chosenDay";
import type { Dated } from "../prices/prices";
import { dayOf, formatShortDay, isoDate } from "../ui/format";
import { Icon } from "../ui/Icon";
import { type Params, route } from "../navigation/route";

interface Props {
  prices: Dated;
  /** The days that are forecast. Any date from the first to the last can be chosen. */
  days: { day: number }[];
  ahead: { horizon: number; day: number };
  onChange: (params: Params, options: { replace: boolean }) => void;
}

/** The usual spans and any date, which the address holds as `days` or `until`. */
export function Spans({ prices, days, ahead, onChange }: Props) {
  const { until, days: asked } = route.value.params;
  const picked = dayOf(until ?? "");
  const rowsIn = (span?: string) => horizonAsked(prices, 0, { days: span });
  const pressed =
    !picked && Object.keys(SPAN_LABELS).find((span) => rowsIn(span) === (rowsIn(asked) || ahead.horizon));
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
        {pressed ? "Date" : formatShortDay(picked || ahead.day)}
        <input
          id="any-date"
          type="date"
          aria-label="Any date"
          min={isoDate(days[0].day)}
          max={isoDate(days[days.length - 1].day)}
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
