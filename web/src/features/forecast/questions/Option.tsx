import { type Assumptions, assumptionsFor } from "../../../forecasts/answers/assumptions";
import type { Interest } from "../../../forecasts/answers/interest";
import {
  chanceInTheMoney,
  type Doubt,
  judgeVolatility,
  type Quote,
  usualKind,
  type Valuation,
  valuerOf,
  type Verdict,
} from "../../../forecasts/answers/valuation";
import { type Option as Contract, yearlyVolatility } from "../../../forecasts/options";
import { touchOdds } from "../../../forecasts/touches";
import { mayBeShare } from "../../../prices/security";
import { currencyOf } from "../../../prices/units";
import { preference } from "../../../store/preferences";
import { dayOf, formatChance, formatDay, formatPercent, formatRate } from "../../../ui/format";
import { NumberField } from "../../../ui/NumberField";
import { route } from "../../../navigation/route";
import { Segmented } from "../../../ui/Segmented";
import { adjust } from "../../../navigation/selection";
import { asTyped, typedAmount, typedPercent } from "../../../ui/typedNumber";
import { DividendYield } from "../DividendYield";
import type { ForecastViewModel } from "../../../widgets/forecast/viewModel";
import { money } from "../../../widgets/forecast/phrases";
import { Chances, PriceField, touchCaveat } from "./parts";
import { numberInAddress, putInAddress, type QuestionState } from "./state";
import { asShare, usePreference } from "./usePreference";

type Kind = Contract["kind"];

const VERDICTS = {
  overpriced: "Overpriced, by our forecast",
  fair: "Fairly priced, within our margin of error",
  underpriced: "Underpriced, by our forecast",
};

const adviceOn = (verdict: Verdict): string =>
  verdict === "underpriced"
    ? "Options are seldom underpriced, so check the expiry, the earnings date and the price now."
    : "Options usually cost more than the move that follows. That is a seller's pay for the rare large loss.";

function explain(doubt: Doubt, kind: Kind, { interest, dividendYield }: Assumptions): string {
  const guessed = [
    interest.basis !== "typed" && "the interest rate",
    dividendYield === undefined && "the dividend yield",
  ];
  return {
    impossible: `That can't be the price of this ${kind}. Give it for one share, not for a contract of 100, and check the strike and the price now.`,
    farStrike:
      "There is under a 1% chance that the price ends this far off. Such a strike is priced by crashes and takeovers, which the model can't foresee, so it gives no verdict.",
    guess: `It depends on a guess. Type ${guessed.filter(Boolean).join(" and ")}, or the option's implied volatility.`,
    dividendDays:
      "The day on which a dividend falls could explain this premium. Type the option's implied volatility.",
  }[doubt];
}

function describeInterest({ rate, basis, date }: Interest): string {
  const words = `${formatRate(rate)} interest`;
  if (basis === "typed") return words;
  if (!date) return `${words}, a guess`;
  return `${words}, the rate of ${formatDay(dayOf(date))}${basis === "guess" ? " and so a guess for this date" : ""}`;
}

interface ValuedProps {
  forecast: ForecastViewModel;
  kind: Kind;
  assumed: Assumptions;
  valuation: Valuation;
}

function Valued({ forecast, kind, assumed, valuation }: ValuedProps) {
  const { verdict, doubt, breakeven, pProfit } = valuation;
  const why = doubt && explain(doubt, kind, assumed);
  if (doubt === "impossible" || doubt === "farStrike") return <p class="notice warn">{why}</p>;
  return (
    <div class="notice stack tight option-verdict" aria-live="polite">
      <strong>{verdict ? VERDICTS[verdict] : "No verdict"}</strong>
      {why && <p>{why}</p>}
      <dl class="stats">
        <div>
          <dt>Implied volatility</dt>
          <dd>{formatPercent(valuation.impliedVolatility, 1)}</dd>
          <dd>Premium {money(forecast, valuation.premium)}</dd>
        </div>
        <div>
          <dt>Ours, at this strike</dt>
          <dd>{formatPercent(valuation.fairVolatility, 1)}</dd>
          <dd>Fair value {money(forecast, valuation.fairPremium)}</dd>
        </div>
      </dl>
      {breakeven > 0 && (
        <p>
          Breakeven {money(forecast, breakeven)} · {formatChance(pProfit)} chance of profit for a buyer,{" "}
          {formatChance(1 - pProfit)} for a seller
        </p>
      )}
      {verdict && <p class="small">{adviceOn(verdict)}</p>}
    </div>
  );
}

/** What can be said before there is both a strike and a quote. */
function WithoutContract({ quote, ours }: { quote?: Quote; ours: number }) {
  if (!quote) return <p class="notice">Type a strike and its premium, or just an implied volatility.</p>;
  if ("premium" in quote) return <p class="notice">Type the strike that this premium is for.</p>;
  const verdict = judgeVolatility(quote.volatility, ours);
  return (
    <div class="notice stack tight option-verdict" aria-live="polite">
      <strong>{VERDICTS[verdict]}</strong>
      <p>
        The implied volatility is {formatPercent(quote.volatility, 1)}, and ours is {formatPercent(ours, 1)}.
      </p>
      <p class="small">{adviceOn(verdict)}</p>
    </div>
  );
}

function QuoteFields({ state, kind }: { state: QuestionState; kind: Kind }) {
  const { start, prices } = state.forecast;
  return (
    <div class="pair">
      <Segmented
        label="Kind of option"
        options={[
          ["put", "Put"],
          ["call", "Call"],
        ]}
        value={kind}
        onChange={(chosen) => adjust({ kind: chosen }, { replace: true })}
      />
      <PriceField state={state} name="strike" label="Strike" />
      <NumberField
        label="Premium"
        suffix={prices.security.currency}
        placeholder="For one share"
        value={numberInAddress("premium")}
        read={(text) => typedAmount(text, start / 50)}
        onChange={(typed) => putInAddress({ premium: typed, iv: undefined })}
      />
      <NumberField
        label="Or implied volatility"
        suffix="%"
        value={numberInAddress("iv")}
        read={(text) => typedPercent("iv", text)}
        onChange={(typed) => putInAddress({ iv: typed, premium: undefined })}
      />
    </div>
  );
}

function quoteInAddress(): Quote | undefined {
  const [premium, volatility] = [numberInAddress("premium"), asShare(numberInAddress("iv"))];
  return premium ? { premium } : volatility ? { volatility } : undefined;
}

const chosenOf = <T extends string>(name: string, choices: T[]): T | undefined =>
  choices.find((choice) => choice === route.value.params[name]);

/** A rate is remembered for its currency. Release 2.0 kept one for pence apart from that for pounds. */
const interestName = (unit: string): string =>
  `interest ${preference(`interest ${unit}`) === undefined ? currencyOf(unit) : unit}`;

export function Option(state: QuestionState) {
  const { forecast, ahead, paths } = state;
  const [{ strike }, { horizon }] = [state.prices, ahead];
  const [percent, setPercent] = usePreference(interestName(forecast.prices.security.currency));
  const isRateRefused = Number.isNaN(percent);
  const assumed = assumptionsFor(forecast, horizon, {
    interest: isRateRefused ? undefined : asShare(percent),
    exercise: chosenOf("exercise", ["american", "european"]),
  });
  const kind = chosenOf("kind", ["put", "call"]) ?? usualKind(strike, forecast.start);
  const quote = quoteInAddress();
  const valuation = quote && strike > 0 && valuerOf(forecast, horizon, assumed)(kind, strike, quote);
  const ours = yearlyVolatility(forecast.totalReturns[horizon - 1], assumed.market.years);
  return (
    <>
      <p>
        To an expiry on <b>{formatDay(ahead.day, { weekday: true })}</b>, we expect a yearly volatility of{" "}
        <b>{formatPercent(ours, 1)}</b>.{" "}
        <label class="link" for="any-date">
          Change the expiry
        </label>
      </p>
      <QuoteFields state={state} kind={kind} />
      {valuation ? (
        !isRateRefused && <Valued {...{ forecast, kind, assumed, valuation }} />
      ) : (
        <WithoutContract quote={quote} ours={ours} />
      )}
      {strike > 0 && (
        <Chances
          chances={[
            ["Touches the strike", touchOdds(paths, strike, horizon)],
            ["Expires in the money", chanceInTheMoney(forecast, horizon, kind, strike)],
          ]}
        />
      )}
      <div class="pair">
        <Segmented
          label="Exercise"
          options={[
            ["american", "American"],
            ["european", "European"],
          ]}
          value={assumed.american ? "american" : "european"}
          onChange={(exercise) => adjust({ exercise }, { replace: true })}
        />
        <NumberField
          label="Interest rate"
          suffix="%"
          placeholder={asTyped(100 * assumed.interest.rate)}
          value={percent}
          read={(text) => typedPercent("interest", text)}
          onChange={setPercent}
        />
      </div>
      <p class="muted small">
        Priced from {money(forecast, forecast.start)}, so use a premium from that moment, with{" "}
        {describeInterest(assumed.interest)}.{" "}
        {assumed.dividendYield === undefined
          ? "The dividend yield is unknown, and the figures assume none."
          : `The dividend yield is ${formatPercent(assumed.dividendYield, 1)}.`}{" "}
        {touchCaveat(state)}
      </p>
      {/* A share's yield is already offered under the chart. */}
      {assumed.dividendYield === undefined && !mayBeShare(forecast.prices.security) && (
        <DividendYield forecast={forecast} />
      )}
    </>
  );
}
