import { formatDay, formatPercent, formatShort } from "../../ui/format";
import type { Props } from "./Headline";

export function DayTable({ shown, ahead }: Props) {
  const { days, close } = shown;
  const price = (value = NaN) => formatShort(value, close);
  const hasOutcomes = days[0].actual !== undefined;
  const columns = ["Low", "Middle", "High", ...(hasOutcomes ? ["Actual"] : []), "Down", "Flat", "Up"];
  return (
    <section class="card stack tight">
      <div class="row spread">
        <h2>Day by day</h2>
        <p class="muted small">Low to high is the 80% range</p>
      </div>
      <div class="table-scroll days" tabIndex={0} role="region" aria-label="The forecast for each day">
        <table>
          <thead>
            <tr>
              <th>{days.some(({ approximate }) => approximate) ? "Around" : "Date"}</th>
              {columns.map((name) => (
                <th key={name} class="number" data-column={name}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {days.map(({ horizon, day, middle, range, odds, actual }) => {
              const [low, high] = range(80);
              const prices = [low, middle, high, ...(hasOutcomes ? [actual] : [])];
              const [weekday, date, month] = formatDay(day, { weekday: true }).split(" ");
              return (
                <tr key={horizon} aria-current={horizon === ahead.horizon}>
                  <th scope="row">
                    <span class="weekday">{weekday}</span> {date} {month}
                  </th>
                  {[...prices.map(price), ...odds.map((chance) => formatPercent(chance))].map((cell, i) => (
                    <td key={i} class="number" data-column={columns[i]}>
                      {cell}
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </section>
  );
}
