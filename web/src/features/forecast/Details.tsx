import contract from "@spec/contract.json";
import { modelLabel, modelsFor } from "../../store/models";
import { isoDate } from "../../ui/format";
import { route } from "../../navigation/route";
import { Segmented } from "../../ui/Segmented";
import { adjust } from "../../navigation/selection";
import { ModelPicker } from "../../widgets/symbol/SymbolPage";
import { AboutData } from "./AboutData";
import { DayTable } from "./DayTable";
import { hasCandles, SPANS } from "../../widgets/forecast/FanChart";
import { Guide } from "./Guide";
import type { ForecastViewModel, ForecastDay } from "../../widgets/forecast/viewModel";

function Settings({ forecast }: { forecast: ForecastViewModel }) {
  const { prices, model } = forecast;
  const rivals = modelsFor(prices.symbol).filter(({ name }) => name !== model.name);
  const { compare, asof, span, style } = route.value.params;
  const [earliest, latest] = [contract.minRows - 1, prices.days.length - 1].map((row) =>
    isoDate(prices.days[row]),
  );
  return (
    <div class="row fields settings">
      <ModelPicker symbol={prices.symbol} />
      <label class="field">
        <span>Compare with</span>
        <select
          value={rivals.find(({ name }) => name === compare)?.name ?? ""}
          onChange={(event) => adjust({ compare: event.currentTarget.value || undefined })}
        >
          <option value="">Nothing</option>
          {rivals.map(({ name }) => (
            <option key={name} value={name}>
              {modelLabel(name)}
            </option>
          ))}
        </select>
      </label>
      <label class="field">
        <span>Forecast from</span>
        <input
          type="date"
          min={earliest}
          max={latest}
          value={asof ?? latest}
          // A year passes through 0002 and 0020 as it is typed, so the address takes whatever is there.
          onChange={({ currentTarget: { value } }) =>
            value && adjust({ asof: value }, { replace: Boolean(asof) })
          }
        />
      </label>
      <Segmented
        label="History shown"
        options={[[undefined, "Auto"], ...Object.keys(SPANS).map((name) => [name, name] as const)]}
        value={span}
        onChange={(next) => adjust({ span: next }, { replace: true })}
      />
      {hasCandles(forecast) && (
        <Segmented
          label="Chart style"
          options={[
            [undefined, "Line"],
            ["candles", "Candles"],
          ]}
          value={style === "candles" ? style : undefined}
          onChange={(next) => adjust({ style: next }, { replace: true })}
        />
      )}
    </div>
  );
}

/** What few people need, folded away. */
export function Details({ forecast, ahead }: ForecastDay) {
  return (
    <div class="card folds">
      <details>
        <summary>How to read it</summary>
        <Guide />
      </details>
      {ahead.quantiles.length > 0 && <DayTable forecast={forecast} ahead={ahead} />}
      <details>
        <summary>Chart and model</summary>
        <Settings forecast={forecast} />
      </details>
      <details>
        <summary>About these prices</summary>
        <AboutData {...forecast} />
      </details>
    </div>
  );
}
