import contract from "@spec/contract.json";
import type { RefObject } from "preact";
import type { PriceChart } from "../../ui/charts/PriceChart";
import { Icon } from "../../ui/Icon";
import { route } from "../../ui/route";
import { saveCsv, saveImage } from "./saving";
import type { ShownDay } from "./shown";

interface Props extends ShownDay {
  chart: RefObject<PriceChart | null>;
  /** While another forecast is on its way, the one on screen must not be saved in its place. */
  isCurrent: boolean;
}

export function SaveButtons({ shown, ahead, chart, isCurrent }: Props) {
  const { days, until } = route.value.params;
  const horizon = Math.max(contract.defaultHorizon, (days ?? until) ? ahead.horizon : 0);
  return (
    <div class="row saving">
      <button type="button" class="button" disabled={!isCurrent} onClick={() => saveCsv(shown, horizon)}>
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
  );
}
