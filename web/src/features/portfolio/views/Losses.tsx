import { WINDOW } from "../history";
import { formatDay, formatPercent, plural } from "../../../ui/format";
import type { Props } from "./Summary";
import { money, within } from "./words";

export function Losses({ analysis, risk, model }: Props & { model: string }) {
  const { total, currency, simulation } = analysis;
  const { days = [], span } = simulation ?? {};
  const amount = (loss: number) => money(loss, currency, total);
  const [main] = risk.tails;
  const cell = (loss: number) => (
    <td class="number">
      {amount(loss)}
      {total > 0 && <small>{formatPercent(loss / total, 1)}</small>}
    </td>
  );
  return (
    <section class="card stack" aria-label="If it goes badly">
      <h2>If it goes badly</h2>
      <p>
        About one time in {100 / (100 - main.level)}, you would lose more than{" "}
        <b>{amount(main.valueAtRisk)}</b> in {within(risk.horizon)}. On those occasions the average loss would
        be <b>{amount(main.shortfall)}</b>.
      </p>
      <table class="losses">
        <thead>
          <tr>
            <th>Level</th>
            <th class="number">Value at risk</th>
            <th class="number">Expected shortfall</th>
          </tr>
        </thead>
        <tbody>
          {risk.tails.map(({ level, valueAtRisk, shortfall }) => (
            <tr key={level}>
              <th scope="row">
                {level}%<small>1 in {100 / (100 - level)}</small>
              </th>
              {cell(valueAtRisk)}
              {cell(shortfall)}
            </tr>
          ))}
        </tbody>
      </table>
      {days.length < WINDOW / 2 && risk.parts.length > 1 && (
        <p class="notice warn">
          The holdings share only {plural(days.length, "day")} of prices, so these figures are rough.
        </p>
      )}
      <p class="muted small">These are estimates, not limits. A crash can cost far more.</p>
      <details class="small">
        <summary>How this is worked out</summary>
        <p class="muted">
          Each holding is forecast by the {model.toLowerCase()} model. How they move together comes from their{" "}
          {span === 1 ? "daily" : `${span}-day`} returns over the {days.length} days that they share, from{" "}
          {formatDay(days[0])} to {formatDay(days[days.length - 1])}. A Student-t copula then draws their
          futures together, so that bad days tend to coincide.
        </p>
      </details>
    </section>
  );
}
