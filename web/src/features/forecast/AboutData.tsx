import { backend } from "../../engine/engine";
import { modelLabel } from "../../store/models";
import { BACKEND_NAMES, dayOf, formatDay, formatNumber, plural } from "../../ui/format";
import type { ForecastViewModel } from "../../widgets/forecast/viewModel";

export function AboutData({ listing, prices, model, days }: ForecastViewModel) {
  const { cutoff, extras, lags, features = [] } = model.card;
  const withLag = (name: string, i: number) => (lags?.[i] ? `${name} (from the day after)` : name);
  const series = [...extras.map(withLag), ...features];
  const [first, last] = [prices.days[0], prices.days[prices.days.length - 1]].map((day) => formatDay(day));
  return (
    <dl class="stack tight terms about">
      <div>
        <dt>Prices</dt>
        <dd>
          {formatNumber(prices.days.length)} days, {first} to {last}, from{" "}
          {prices.source || "an unnamed source"}.{" "}
          {listing.from === "sample" && (
            <>
              This is an old sample, for trying the site (<a href="samples/LICENSE.txt">licence</a>).
            </>
          )}
        </dd>
      </div>
      <div>
        <dt>Cleaning</dt>
        <dd>
          {prices.repairs.length ? (
            <details open={prices.repairs.length <= 3}>
              <summary>{plural(prices.repairs.length, "note")} on the data</summary>
              <ul>
                {prices.repairs.map(({ message }, i) => (
                  <li key={i}>{message}</li>
                ))}
              </ul>
            </details>
          ) : (
            "Nothing needed repair."
          )}
        </dd>
      </div>
      {days.some(({ approximate }) => approximate) && (
        <div>
          <dt>Dates</dt>
          <dd>The dates ahead are approximate, since this exchange's holidays are unknown.</dd>
        </div>
      )}
      <div>
        <dt>Model</dt>
        <dd>
          {modelLabel(model.name)}
          {cutoff
            ? `, which learned from prices up to ${formatDay(dayOf(cutoff))}.`
            : ": tomorrow is like today, give or take the past year's moves."}
          {series.length > 0 && ` It also sees ${series.join(", ")}.`}
        </dd>
      </div>
      <div>
        <dt>Running on</dt>
        <dd data-backend={backend.value}>{backend.value && BACKEND_NAMES[backend.value]}, on this device.</dd>
      </div>
    </dl>
  );
}
