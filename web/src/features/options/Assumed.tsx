import spec from "@spec/strategies.json";
import type { Exercise } from "../../forecasts/answers/assumptions";
import { route } from "../../navigation/route";
import { setSymbolParams } from "../../navigation/selection";
import { currencyOf } from "../../prices/units";
import { preference } from "../../store/preferences";
import { formatPercent, formatQuantity, formatRate } from "../../ui/format";
import { NumberField } from "../../ui/NumberField";
import { Segmented } from "../../ui/Segmented";
import { asTyped, typedAmount, typedPercent } from "../../ui/typedNumber";
import { DividendYield } from "../../widgets/forecast/DividendYield";
import { money } from "../../widgets/forecast/phrases";
import { Units } from "../../widgets/forecast/Units";
import { asShare, usePreference } from "../../widgets/usePreference";
import type { Pricing } from "./pricing";
import { describeInterest } from "./wording";

/** A rate is remembered for its currency. Release 2.0 kept one for pence apart from that for pounds. */
const interestName = (unit: string): string =>
  `interest ${preference(`interest ${unit}`) === undefined ? currencyOf(unit) : unit}`;

/** What the user says in place of the usual terms. While a box can't be read, nothing is worked out. */
export function useTerms(unit: string, listedMultiplier?: number) {
  const { params } = route.value;
  const [percent, setPercent] = usePreference(interestName(unit));
  const usualMultiplier = listedMultiplier ?? spec.multiplier;
  const multiplier = Number(params.multiplier ?? usualMultiplier);
  return {
    percent,
    setPercent,
    interest: Number.isNaN(percent) ? undefined : asShare(percent),
    exercise: (["american", "european"] as Exercise[]).find((style) => style === params.exercise),
    multiplier,
    usualMultiplier,
    isMultiplierKnown: Boolean(params.multiplier ?? listedMultiplier),
    isRefused: Number.isNaN(percent) || !(multiplier > 0 && multiplier < Infinity),
  };
}

/** What the options are priced with, and the boxes that change it. */
export function Assumed({ pricing, terms }: { pricing: Pricing; terms: ReturnType<typeof useTerms> }) {
  const { forecast, assumed, contracts } = pricing;
  return (
    <details class="card assumed" open={terms.isRefused || undefined}>
      <summary>
        Assumptions
        <span class="muted small">
          {formatQuantity(terms.multiplier)} shares a contract · {assumed.american ? "American" : "European"}{" "}
          · {formatRate(assumed.interest.rate)} interest ·{" "}
          {assumed.dividendYield === undefined
            ? "dividends unknown"
            : `${formatPercent(assumed.dividendYield, 1)} dividend yield`}
        </span>
      </summary>
      <div class="stack">
        <p class="muted small">
          Priced from {money(forecast, forecast.start)}, so use premiums from that moment, with{" "}
          {describeInterest(assumed.interest)}.{" "}
          {contracts && "Where the chain has calls and puts near the money, they set the forward price."}
        </p>
        <Segmented
          label="Exercise"
          options={[
            ["american", "American"],
            ["european", "European"],
          ]}
          value={assumed.american ? "american" : "european"}
          onChange={(exercise) => setSymbolParams({ exercise }, { replace: true })}
        />
        <div class="pair">
          <NumberField
            label="Interest rate"
            needsSigns
            suffix="%"
            placeholder={asTyped(100 * assumed.interest.rate)}
            value={terms.percent}
            read={(text) => typedPercent("interest", text)}
            onChange={terms.setPercent}
          />
          <NumberField
            label="Shares in a contract"
            placeholder={asTyped(terms.usualMultiplier)}
            value={route.value.params.multiplier === undefined ? undefined : terms.multiplier}
            read={(text) => typedAmount(text, spec.multiplier)}
            onChange={(multiplier) => setSymbolParams({ multiplier }, { replace: true })}
          />
        </div>
        <DividendYield forecast={forecast} />
        <Units forecast={forecast} />
      </div>
    </details>
  );
}
