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

export function DirectionCard({ forecast, ahead, skill }: ForecastDay & { skill?: Verdict }) {
  const { other } = forecast;
  const rival = other?.days[ahead.horizon - 1]?.odds.map(
    (chance, i) => `${formatPercent(chance)} ${NAMES[i].toLowerCase()}`,
  );
  return (
    <section class="card stack tight odds">
      <h2>Up or down by {shortDay(ahead)}?</h2>
      <DescriptionList
        class="stats thirds"
        items={ahead.odds.map((chance, i) => [NAMES[i], formatPercent(chance)])}
      />
      <OddsBar odds={ahead.odds} />
      <p class="muted small">
        {directionInWords(ahead.odds, skill)} Flat is within ±{formatPercent(contract.flat)}.{" "}
        {other && rival && `${modelLabel(other.model.name)} says ${rival.join(", ")}.`}
      </p>
    </section>
  );
}
