import { setYield } from "../../store/yields";
import { Field } from "../../ui/Field";
import { DialogButton, FormDialog } from "../../ui/Dialog";
import { dayOf, formatPercent, formatShortDay } from "../../ui/format";
import { asTyped, typedPercent } from "../../ui/typedNumber";
import type { ForecastViewModel } from "./viewModel";
import { money } from "./phrases";

function dividendsInWords(forecast: ForecastViewModel): string {
  const { basis, yearlyYield, coming } = forecast.dividends;
  if (basis === "unknown") return "No dividends are known.";
  if (!yearlyYield) return basis === "typed" ? "No dividends, as you typed." : "It pays no dividend.";
  const next = coming.length
    ? ` The next should be ${money(forecast, coming[0].amount)} around ${formatShortDay(dayOf(coming[0].date))}.`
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
  const known = dividends.basis === "unknown" ? "" : `${asTyped(+(100 * dividends.yearlyYield).toFixed(2))}%`;
  const remove =
    dividends.basis === "typed" ? { label: "Remove my yield", onClick: () => setYield(listing) } : undefined;
  return (
    <FormDialog title={`${listing.symbol}'s dividend yield`} onSave={save} remove={remove} onClose={onClose}>
      <p class="muted">
        A year's dividends as a percentage of the price, as your broker shows it. The price drops by each one
        on its ex-dividend day. It stays on this device.
      </p>
      <Field label="Dividend yield, %" name="typed" autofocus defaultValue={known} />
    </FormDialog>
  );
}

/** Which dividends come off the forecast, and the way to give another yield. */
export function DividendYield({ forecast }: { forecast: ForecastViewModel }) {
  return (
    <div class="muted small dividends">
      {dividendsInWords(forecast)}{" "}
      <DialogButton kind="link" dialog={(onClose) => <YieldForm {...{ forecast, onClose }} />}>
        {forecast.dividends.basis === "unknown" ? "Add the yield" : "Change the yield"}
      </DialogButton>
    </div>
  );
}
