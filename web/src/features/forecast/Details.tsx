import contract from "@spec/contract.json";
import { modelLabel, modelsFor } from "../../store/models";
import { Field } from "../../ui/Field";
import { isoDate } from "../../ui/format";
import { route } from "../../navigation/route";
import type { Verdict } from "../../judge/scorecard";
import { setSymbolParams } from "../../navigation/selection";
import { ModelPicker } from "../../widgets/symbol/SymbolPage";
import { AboutData } from "./AboutData";
import { DayTable } from "./DayTable";
import { UpOrDown } from "./UpOrDown";
import type { ForecastViewModel, ForecastDay } from "../../widgets/forecast/viewModel";
import { Select } from "../../ui/Select";
import { DescriptionList } from "../../ui/DescriptionList";

const TERMS = {
  "Likely range": "There is an 80% chance that the price closes inside it, and 10% each above and below.",
  "Expected move":
    "One standard deviation (SD), up or down, with about a 70% chance of holding. Some brokers quote the price of a straddle instead, which is a fifth smaller.",
  "Touching a price":
    "Trading at it on any day before the date. That is often twice as likely as closing beyond it, and it is what sets off a stop.",
  "The fan":
    "Where the price may be on each day. It widens because later days are less sure, and faster around earnings.",
  Dividends:
    "The forecast is of the quoted price, which drops by each dividend on its ex-dividend day. A holder is paid that drop.",
  "The price now":
    "If the price has moved since the last close, tap it at the top of the page and type the new one.",
  "What it can't know": "The model sees past prices and earnings dates, and nothing of the news.",
};

function Settings({ forecast }: { forecast: ForecastViewModel }) {
  const { prices, model } = forecast;
  const rivals = modelsFor(prices.symbol).filter(({ name }) => name !== model.name);
  const { compare, asof } = route.value.params;
  const [earliest, latest] = [contract.minRows - 1, prices.days.length - 1].map((row) =>
    isoDate(prices.days[row]),
  );
  return (
    <div class="row fields settings">
      <ModelPicker symbol={prices.symbol} />
      <Select
        label="Compare with"
        options={[["", "Nothing"], ...rivals.map(({ name }) => [name, modelLabel(name)] as const)]}
        value={rivals.find(({ name }) => name === compare)?.name ?? ""}
        onChange={(name) => setSymbolParams({ compare: name || undefined })}
      />
      <Field
        label="Forecast from"
        type="date"
        min={earliest}
        max={latest}
        value={asof ?? latest}
        // A year passes through 0002 and 0020 as it is typed, so the address takes whatever is there.
        onChange={({ currentTarget: { value } }) =>
          value && setSymbolParams({ asof: value }, { replace: Boolean(asof) })
        }
      />
    </div>
  );
}

/** What few people need, folded away. */
export function Details({ forecast, ahead, skill }: ForecastDay & { skill?: Verdict }) {
  return (
    <div class="card folds">
      <details>
        <summary>How to read it</summary>
        <DescriptionList class="stack tight terms" items={Object.entries(TERMS)} />
      </details>
      <UpOrDown {...{ forecast, ahead, skill }} />
      {ahead.quantiles.length > 0 && <DayTable forecast={forecast} ahead={ahead} />}
      <details>
        <summary>Model settings</summary>
        <Settings forecast={forecast} />
      </details>
      <details>
        <summary>About these prices</summary>
        <AboutData {...forecast} />
      </details>
    </div>
  );
}
