import contract from "@spec/contract.json";
import type { RefObject } from "preact";
import { Button } from "../../ui/Button";
import type { PriceChart } from "../../ui/charts/PriceChart";
import { route } from "../../navigation/route";
import { CopyEmbedCode } from "./CopyEmbedCode";
import { saveCsv, saveImage } from "./downloads";
import type { ForecastDay } from "../../widgets/forecast/viewModel";

interface Props extends ForecastDay {
  chart: RefObject<PriceChart | null>;
  /** While another forecast is on its way, the one on screen must not be saved in its place. */
  isCurrent: boolean;
}

export function SaveButtons({ forecast, ahead, chart, isCurrent }: Props) {
  const { days, until } = route.value.params;
  const horizon = Math.max(contract.defaultHorizon, (days ?? until) ? ahead.horizon : 0);
  return (
    <div class="row saving">
      <Button icon="download" disabled={!isCurrent} onClick={() => saveCsv(forecast, horizon)}>
        Download CSV
      </Button>
      <Button
        icon="image"
        disabled={!isCurrent}
        onClick={() => chart.current && saveImage(forecast, chart.current.snapshot())}
      >
        Save PNG
      </Button>
      <CopyEmbedCode {...{ forecast, ahead, isCurrent }} />
    </div>
  );
}
