import markets from "@spec/markets.json";
import { HUNDREDTHS } from "../../prices/units";
import { changeUnits, typedUnits } from "../../store/units";
import { Select } from "../../ui/Select";
import { formatNumber } from "../../ui/format";
import { NumberField } from "../../ui/NumberField";
import { typedNumber } from "../../ui/typedNumber";
import type { ForecastViewModel } from "./viewModel";

const UNITS = [...markets.currencies.split("|"), ...HUNDREDTHS.keys()].sort((a, b) => a.localeCompare(b));

const nameOf = (unit: string): string =>
  HUNDREDTHS.has(unit) ? `${unit} (${HUNDREDTHS.get(unit)?.name})` : unit;

function readLot(text: string): number | string {
  const lot = typedNumber(text, { near: 100 });
  return Number.isInteger(lot) && lot > 0 ? lot : "A lot is a whole number of shares, such as 100.";
}

/** The unit that a security's prices are in and the lot that it trades in, and the way to set them. */
export function Units({ forecast: { listing, prices } }: { forecast: ForecastViewModel }) {
  const { currency, lot } = prices.security;
  const typed = typedUnits(listing);
  return (
    <details class="small">
      <summary class="muted">
        {currency ? `Prices in ${nameOf(currency)}` : "The prices name no currency"}
        {lot && lot > 1 && `, in lots of ${formatNumber(lot)}`}
      </summary>
      <div class="pair">
        <Select
          label="Currency of the prices"
          options={[["", "Automatic"], ...UNITS.map((unit) => [unit, nameOf(unit)] as const)]}
          value={typed?.currency ?? ""}
          onChange={(unit) => changeUnits(listing, { currency: unit })}
        />
        <NumberField
          label="Shares in a lot"
          placeholder={typed?.lot ? "" : String(lot ?? 1)}
          value={typed?.lot ?? undefined}
          read={readLot}
          onChange={(shares) => changeUnits(listing, { lot: shares || null })}
        />
      </div>
    </details>
  );
}
