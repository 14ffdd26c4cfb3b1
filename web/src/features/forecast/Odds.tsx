import contract from "@spec/contract.json";
import { useState } from "preact/hooks";
import { chanceBelow } from "../../forecasts/distribution";
import { modelLabel } from "../../engine/models";
import { OddsBar } from "../symbol/OddsBar";
import { adjust } from "../symbol/SymbolPage";
import { decimalsFor, formatChance, formatDay, formatPercent, plural } from "../../ui/format";
import type { Props } from "./Headline";
import { leanOf } from "./lean";
import type { Standing } from "./useRecord";
import { money, when } from "./words";

const FLAT = formatPercent(contract.flat);

function rangeOf({ shown, ahead }: Props): string {
  if (!ahead.quantiles.length) return "";
  const [low, high] = ahead.range(80).map((end) => money(shown, end));
  return `The price should close between ${low} and ${high} about 8 times in 10. `;
}

export function OddsCard({ shown, ahead, standing }: Props & { standing: Standing }) {
  const names = ["▼ Down", "Flat", "▲ Up"];
  const rival = shown.other?.days[ahead.horizon - 1];
  return (
    <section class="card stack tight odds">
      <h2>The odds in {plural(ahead.horizon, "trading day")}</h2>
      <dl class="stats">
        {ahead.odds.map((chance, i) => (
          <div key={i}>
            <dt>{names[i]}</dt>
            <dd>{formatPercent(chance)}</dd>
          </div>
        ))}
      </dl>
      <OddsBar odds={ahead.odds} />
      <p>{rangeOf({ shown, ahead }) + leanOf(ahead.odds, standing.scores?.direction.verdict)}</p>
      <p class="muted small">
        Flat is within ±{FLAT}.{" "}
        {shown.other &&
          (rival
            ? `${modelLabel(shown.other.name)} says ${rival.odds.map((chance, i) => `${formatPercent(chance)} ${["down", "flat", "up"][i]}`).join(", ")}.`
            : `${modelLabel(shown.other.name)} gives odds for the next day only.`)}
      </p>
    </section>
  );
}

export function PriceOdds({ shown, ahead }: Props) {
  const { close } = shown;
  const [typed, setTyped] = useState<number>();
  const suggestion = Number((close * 1.05).toPrecision(3));
  const price = typed ?? suggestion;
  const below = chanceBelow(ahead.quantiles, Math.log(price / close));
  return (
    <section class="card stack tight price-odds">
      <h2>Will it close above a price?</h2>
      <div class="pair">
        <label class="field">
          <span>Price</span>
          <input
            type="number"
            step="any"
            min={0}
            defaultValue={suggestion.toFixed(decimalsFor(close))}
            onInput={(event) => setTyped(event.currentTarget.valueAsNumber)}
          />
        </label>
        <label class="field">
          <span>Day</span>
          <select
            aria-label="Day"
            value={ahead.horizon}
            onChange={(event) => adjust({ days: event.currentTarget.value }, { replace: true })}
          >
            {shown.days.map(({ horizon, day }) => (
              <option key={horizon} value={horizon}>
                {formatDay(day)}
              </option>
            ))}
          </select>
        </label>
      </div>
      <p aria-live="polite">
        {price > 0 ? (
          <>
            Its chance of closing above {money(shown, price)} {when(ahead)} is{" "}
            <b>{formatChance(1 - below)}</b>, and below it <b>{formatChance(below)}</b>.
          </>
        ) : (
          "Type a price above zero."
        )}
      </p>
    </section>
  );
}
