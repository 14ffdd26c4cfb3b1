import { useState } from "preact/hooks";
import { TableRows } from "../../ui/TableRows";
import { formatDay, formatPercent, formatShort } from "../../ui/format";
import { ScrollingTable } from "../../ui/ScrollingTable";
import type { ForecastDay } from "../../widgets/forecast/viewModel";

function Table({ forecast, ahead }: ForecastDay) {
  const days = forecast.days.slice(0, ahead.horizon);
  const price = (value = NaN) => formatShort(value, forecast.close);
  const hasOutcomes = days[0].actual !== undefined;
  const dates = days.some(({ approximate }) => approximate) ? "Around" : "Date";
  const head = [dates, "Low", "Middle", "High", ...(hasOutcomes ? ["Actual"] : []), "Down", "Flat", "Up"];
  const rows = days.map(({ day, middle, range, odds, actual }) => {
    const [low, high] = range(80);
    const [weekday, date, month] = formatDay(day, { weekday: true }).split(" ");
    return [
      <>
        <span class="weekday">{weekday}</span> {date} {month}
      </>,
      ...[low, middle, high, ...(hasOutcomes ? [actual] : [])].map(price),
      ...odds.map((chance) => formatPercent(chance)),
    ];
  });
  return (
    <div class="stack tight">
      <p class="muted small">
        Low to high is the likely range. The middle is as likely to be too high as too low, and is no target.
        {hasOutcomes && " Actual closes are adjusted for splits."}
      </p>
      <ScrollingTable label="The forecast for each day" class="days">
        <TableRows head={head} rows={rows} />
      </ScrollingTable>
    </div>
  );
}

/** The forecast day by day. A year of rows is made only for someone who looks. */
export function DayTable(props: ForecastDay) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Day by day</summary>
      {isOpen && <Table {...props} />}
    </details>
  );
}
