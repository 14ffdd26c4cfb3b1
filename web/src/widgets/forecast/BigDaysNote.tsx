import { furthestDays } from "@spec/earnings.json";
import { useState } from "preact/hooks";
import { isWithinYear } from "../../prices/earnings";
import type { EarningsDate } from "../../prices/security";
import { changeEarnings, typedEarnings } from "../../store/earnings";
import { Select } from "../../ui/Select";
import { Field } from "../../ui/Field";
import { DialogButton, FormDialog } from "../../ui/Dialog";
import { formatDay, isoDate } from "../../ui/format";
import { earningsAhead, hasEarnings, markedDaysInWords } from "./markedDays";
import { isLatest } from "../../forecasts/quoted";
import type { ForecastViewModel, ForecastDay } from "./viewModel";

const TIMES: Record<EarningsDate["time"], string> = {
  unknown: "Not sure",
  before: "Before the open",
  after: "After the close",
};

function EarningsForm({ forecast, onClose }: { forecast: ForecastViewModel; onClose: () => void }) {
  const next = earningsAhead(forecast).at(0);
  const { listing, prices, origin } = forecast;
  const typed = typedEarnings(listing)?.find(({ first }) => first === next?.first);
  const [earliest, latest] = [prices.days[origin], prices.days[origin] + furthestDays];
  const [time, setTime] = useState<string>(next?.time ?? "unknown");
  function save({ date }: Record<string, string>) {
    const chosen = { first: date, last: date, time: time as EarningsDate["time"] };
    if (!isWithinYear(chosen, earliest))
      throw new Error(`Choose a day from the last price, ${formatDay(earliest)}, to a year after it.`);
    void changeEarnings(listing, [chosen], typed);
  }
  const remove = typed && { label: "Remove my date", onClick: () => changeEarnings(listing, [], typed) };
  return (
    <FormDialog title={`${prices.symbol}'s next earnings`} onSave={save} remove={remove} onClose={onClose}>
      <p class="muted">The company's investor page or your broker has the date. It stays on this device.</p>
      <div class="pair">
        <Field
          label="Earnings date"
          type="date"
          name="date"
          min={isoDate(earliest)}
          max={isoDate(latest)}
          defaultValue={next?.first}
        />
        <Select label="Time of day" options={Object.entries(TIMES)} value={time} onChange={setTime} />
      </div>
    </FormDialog>
  );
}

/** What the marks on the chart are, and the way to give the next earnings date. */
export function BigDaysNote({ forecast, ahead }: ForecastDay) {
  const [next] = earningsAhead(forecast);
  const { lead, rest } = markedDaysInWords(forecast, ahead.horizon);
  const canEdit = isLatest(forecast) && (next || hasEarnings(forecast));
  if (!lead && !canEdit) return null;
  return (
    <div class={lead ? "big-days notice warn" : "big-days muted small"}>
      {lead && <strong>{lead}</strong>} {rest}{" "}
      {canEdit && (
        <DialogButton kind="link" dialog={(onClose) => <EarningsForm {...{ forecast, onClose }} />}>
          {next ? "Change the date" : "Add the earnings date"}
        </DialogButton>
      )}
    </div>
  );
}
