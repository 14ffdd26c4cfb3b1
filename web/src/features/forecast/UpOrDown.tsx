import contract from "@spec/contract.json";
import { modelLabel } from "../../store/models";
import type { Verdict } from "../../judge/scorecard";
import { formatPercent } from "../../ui/format";
import { OddsBar } from "../../ui/OddsBar";
import { directionInWords } from "./direction";
import type { ForecastDay } from "../../widgets/forecast/viewModel";
import { shortDay } from "../../widgets/forecast/phrases";
import { DescriptionList } from "../../ui/DescriptionList";

const NAMES = ["Down", "Flat", "Up"];

/** Folded away, unless it is all that the model forecasts. */
export function UpOrDown({ forecast, ahead, skill }: ForecastDay & { skill?: Verdict }) {
  const { other } = forecast;
  const rival = other?.days[ahead.horizon - 1]?.odds.map(
    (chance, i) => `${formatPercent(chance)} ${NAMES[i].toLowerCase()}`,
  );
  return (
    <details class="odds" open={!ahead.quantiles.length}>
      <summary>Up or down by {shortDay(ahead)}?</summary>
      <div class="stack tight">
        <DescriptionList
          class="stats thirds"
          items={ahead.odds.map((chance, i) => [NAMES[i], formatPercent(chance)])}
        />
        <OddsBar odds={ahead.odds} />
        <p class="muted small">
          {directionInWords(ahead.odds, skill)} Flat is within ±{formatPercent(contract.flat)}.{" "}
          {other && rival && `${modelLabel(other.model.name)} says ${rival.join(", ")}.`}
        </p>
      </div>
    </details>
  );
}
