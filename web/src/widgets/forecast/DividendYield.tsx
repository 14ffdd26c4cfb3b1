import { useState } from "preact/hooks";
import { setYield } from "../../store/yields";
import { FormDialog } from "../../ui/Dialog";
import { dayOf, formatDay, formatPercent } from "../../ui/format";
import { asTyped, typedPercent } from "../../ui/typedNumber";
import type { ForecastViewModel } from "./viewModel";
import { money } from "./phrases";

function dividendsInWords(forecast: ForecastViewModel): string {
  const { basis, yearlyYield, coming } = forecast.dividends;
  if (basis === "unknown") return "No dividends are known.";
  if (!yearlyYield) return basis === "typed" ? "No dividends, as you typed." : "It pays no dividend.";
  const next = coming.length
    ? ` The next should be ${money(forecast, coming[0].amount)} around ${formatDay(dayOf(coming[0].date), { year: false })}.`
    : "";
  const source = basis === "typed" ? ", as you typed" : "";
  return `Dividends of ${formatPercent(yearlyYield, 2)} a year come off the price${source}.${next}`;
}

function YieldForm({ forecast, onClose }: { forecast: ForecastViewModel; onClose: () => void }) {
  const { listing, dividends } = forecast;
  function save({ typed }: Record<string, string>) {
    const percent = typedPercent("dividend_yield", typed);
    if (typeof percent === "string") throw new Error(percent);
    void setYield(listing, percent / 100);
  }
  const remove =
    dividends.basis === "typed" ? { label: "Remove my yield", onClick: () => setYield(listing) } : undefined;
  return (
    <FormDialog title={`${listing.symbol}'s dividend yield`} onSave={save} remove={remove} onClose={onClose}>
      <p class="muted">
        A year's dividends as a percentage of the price, as your broker shows it. The price drops by each one
        on its ex-dividend day. It stays on this device.
      </p>
      <label class="field">
        <span>Dividend yield, %</span>
        <input
          name="typed"
          autocomplete="off"
          autofocus
          defaultValue={
            dividends.basis === "unknown" ? "" : `${asTyped(+(100 * dividends.yearlyYield).toFixed(2))}%`
          }
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
    </FormDialog>
  );
}

/** Which dividends come off the forecast, and the way to give another yield. */
export function DividendYield({ forecast }: { forecast: ForecastViewModel }) {
  const [isEditing, setEditing] = useState(false);
  return (
    <div class="muted small dividends">
      {dividendsInWords(forecast)}{" "}
      <button type="button" class="link" onClick={() => setEditing(true)}>
        {forecast.dividends.basis === "unknown" ? "Add the yield" : "Change the yield"}
      </button>
      {isEditing && <YieldForm forecast={forecast} onClose={() => setEditing(false)} />}
    </div>
  );
}
