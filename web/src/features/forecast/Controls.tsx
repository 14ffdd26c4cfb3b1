import contract from "@spec/contract.json";
import type { RefObject } from "preact";
import type { PriceChart } from "../../ui/charts/PriceChart";
import { modelLabel, modelsFor } from "../../engine/models";
import { route } from "../../ui/route";
import { adjust, ModelPicker } from "../symbol/SymbolPage";
import { isoDate } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import type { Shown } from "./shown";
import { saveCsv, saveImage } from "./saving";

interface Props {
  shown: Shown;
  chart: RefObject<PriceChart | null>;
  /** While another forecast is on its way, the one on screen must not be saved in its place. */
  isCurrent: boolean;
}

export function Controls({ shown, chart, isCurrent }: Props) {
  const { prices, model } = shown;
  const rivals = modelsFor(prices.symbol).filter(({ name }) => name !== model.name);
  const { compare, asof } = route.value.params;
  const [earliest, latest] = [contract.minRows - 1, prices.days.length - 1].map((row) =>
    isoDate(prices.days[row]),
  );
  return (
    <section class="card controls" aria-label="Settings and saving">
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
      <label class="field origin">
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
      <div class="row saving">
        <button type="button" class="button" disabled={!isCurrent} onClick={() => saveCsv(shown)}>
          <Icon name="download" />
          Download CSV
        </button>
        <button
          type="button"
          class="button"
          disabled={!isCurrent}
          onClick={() => chart.current && saveImage(shown, chart.current.snapshot())}
        >
          <Icon name="image" />
          Save PNG
        </button>
      </div>
    </section>
  );
}
