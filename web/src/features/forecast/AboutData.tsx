import { backend, type Model } from "../../engine/engine";
import type { Repair } from "../../prices/prices";
import { modelLabel } from "../../store/models";
import { DescriptionList } from "../../ui/DescriptionList";
import { BACKEND_NAMES, dayOf, formatDay, plural } from "../../ui/format";
import type { ForecastViewModel } from "../../widgets/forecast/viewModel";

function Repairs({ repairs }: { repairs: Repair[] }) {
  return (
    <details open={repairs.length <= 3}>
      <summary>{plural(repairs.length, "note")} on the data</summary>
      <ul>
        {repairs.map(({ message }, i) => (
          <li key={i}>{message}</li>
        ))}
      </ul>
    </details>
  );
}

function modelInWords({ name, card: { cutoff, extras, lags, features = [] } }: Model): string {
  const series = [...extras.map((one, i) => (lags?.[i] ? `${one} (from the day after)` : one)), ...features];
  const basis = cutoff
    ? `, which learned from prices up to ${formatDay(dayOf(cutoff))}.`
    : ": tomorrow is like today, give or take the past year's moves.";
  return `${modelLabel(name)}${basis}${series.length ? ` It also sees ${series.join(", ")}.` : ""}`;
}

export function AboutData({ listing, prices, model, days }: ForecastViewModel) {
  const [first, last] = [prices.days[0], prices.days[prices.days.length - 1]].map((day) => formatDay(day));
  const source = (
    <>
      {plural(prices.days.length, "day")}, {first} to {last}, from {prices.source || "an unnamed source"}.{" "}
      {listing.from === "sample" && <a href="samples/LICENSE.txt">The sample's licence</a>}
      {days.at(-1)?.approximate &&
        " The dates ahead are approximate, since this exchange's holidays are unknown."}
    </>
  );
  const items = [
    ["Prices", source],
    ["Cleaning", prices.repairs.length ? <Repairs repairs={prices.repairs} /> : "Nothing needed repair."],
    ["Model", modelInWords(model)],
    [
      "Running on",
      <span data-backend={backend.value}>
        {backend.value && BACKEND_NAMES[backend.value]}, on this device.
      </span>,
    ],
  ];
  return <DescriptionList class="stack tight terms about" items={items} />;
}
