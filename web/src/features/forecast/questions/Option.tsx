import contract from "@spec/contract.json";
import { chanceBelow } from "../../../forecasts/distribution";
import { type Option as Contract, yearlyVolatility, yearsBetween } from "../../../forecasts/options";
import { closeBeyondOdds, touchOdds } from "../../../forecasts/touches";
import { preference, setPreference } from "../../../store/preferences";
import { formatChance, formatDay, formatPercent } from "../../../ui/format";
import { NumberField } from "../../../ui/NumberField";
import { route } from "../../../ui/route";
import { Segmented } from "../../../ui/Segmented";
import { typedNumber } from "../../../ui/typedNumber";
import { adjust } from "../../../ui/selection";
import { money } from "../words";
import { ask, type Asked, askedNumber } from "./asked";
import { type OptionValue, optionValue } from "./optionValue";
import { Chances, PriceField, touchCaveat } from "./parts";

const VERDICTS = {
  dear: "Dearer than our forecast",
  fair: "About fair, within our margin of error",
  cheap: "Cheaper than our forecast",
};

const rateName = ({ shown }: Asked) => `interest ${shown.prices.security.currency}`;

/** Unless the user says otherwise, it is the one that is out of the money. */
function contractOf(asked: Asked): Contract {
  const { shown, ahead, prices } = asked;
  const { kind } = route.value.params;
  return {
    kind: kind === "put" || kind === "call" ? kind : prices.strike > shown.close ? "call" : "put",
    strike: prices.strike,
    close: shown.close,
    years: yearsBetween(shown.prices.days[shown.origin], ahead.day),
    rate: (preference(rateName(asked)) ?? 0) / 100,
  };
}

/** The odds of ending where the option pays, were its strike at `price`. */
function endsBeyond({ shown, ahead }: Asked, { kind }: Contract, price: number): number {
  const below = price > 0 ? chanceBelow(ahead.quantiles, Math.log(price / shown.close)) : 0;
  return kind === "put" ? below : 1 - below;
}

/** Past the forecast's outermost quantile. */
const isBeyondSight = ({ paths, prices, ahead }: Asked): boolean =>
  closeBeyondOdds(paths, prices.strike, ahead.horizon) < contract.levels[0];

function Verdict({ asked, option, value }: { asked: Asked; option: Contract; value: OptionValue }) {
  const { market, ours, premiums, verdict } = value;
  const price = (amount: number) => money(asked.shown, amount);
  const isPut = option.kind === "put";
  const even = option.strike + (isPut ? -1 : 1) * (premiums?.market ?? 0);
  return (
    <div class="notice stack tight option-verdict" aria-live="polite">
      <strong>{VERDICTS[verdict]}</strong>
      <dl class="stats">
        <div>
          <dt>The market's volatility</dt>
          <dd>{formatPercent(market, 1)}</dd>
          {premiums && <dd>Costs {price(premiums.market)}</dd>}
        </div>
        <div>
          <dt>Ours{premiums && ", at this strike"}</dt>
          <dd>{formatPercent(ours, 1)}</dd>
          {premiums && <dd>Pays {price(premiums.ours)} on average</dd>}
        </div>
      </dl>
      <p class="small">
        {premiums &&
          even > 0 &&
          `A seller ends ahead ${isPut ? "above" : "below"} ${price(even)}: ${formatChance(1 - endsBeyond(asked, option, even))} of the time. `}
        {verdict === "cheap"
          ? "Options are seldom cheap, so check the expiry, the earnings date and the last price."
          : "Options usually cost more than the move that follows. That is a seller's pay for the rare large loss."}
      </p>
    </div>
  );
}

function hintFor({ strike, kind }: Contract, premium?: number): string {
  if (!premium)
    return "Type a strike and its premium, or just an implied volatility. Options usually cost more than the move that follows.";
  if (!strike) return "Type the strike that this premium is for.";
  return `That can't be the price of this ${kind}. Give it for one share, not for a contract of 100, and check the strike.`;
}

export function Option(asked: Asked) {
  const { shown, ahead, paths } = asked;
  const option = contractOf(asked);
  const { strike, kind, years } = option;
  const [premium, percent] = [askedNumber("premium"), askedNumber("iv")];
  const value = optionValue(option, ahead.quantiles, { premium, volatility: percent && percent / 100 });
  const positive = (near: number) => (text: string) => Math.max(typedNumber(text, { near }), 0) || NaN;
  return (
    <>
      <p>
        To an expiry on <b>{formatDay(ahead.day, { weekday: true })}</b>, we expect a yearly volatility of{" "}
        <b>{formatPercent(yearlyVolatility(ahead.quantiles, years), 1)}</b>.{" "}
        <label class="link" for="any-date">
          Change the expiry
        </label>
      </p>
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
        <PriceField asked={asked} name="strike" label="Strike" />
        <NumberField
          label="Premium a share"
          value={premium}
          read={positive(shown.close / 50)}
          onChange={(typed) => ask({ premium: typed, iv: undefined })}
        />
        <NumberField
          label="Or implied volatility"
          suffix="%"
          value={percent}
          read={positive(30)}
          onChange={(typed) => ask({ iv: typed, premium: undefined })}
        />
      </div>
      {isBeyondSight(asked) ? (
        <p class="notice warn">
          The price ends this far off less than 1 time in 100. Such a strike is priced by crashes and
          takeovers, which the model can't foresee, so it gives no verdict.
        </p>
      ) : value ? (
        <Verdict {...{ asked, option, value }} />
      ) : (
        <p class="notice">{hintFor(option, premium)}</p>
      )}
      {strike > 0 && (
        <Chances
          chances={[
            ["Touches the strike", touchOdds(paths, strike, ahead.horizon)],
            [`Expires ${kind === "put" ? "below" : "above"} it`, endsBeyond(asked, option, strike)],
          ]}
        />
      )}
      <details class="small">
        <summary class="muted">
          From the close of {money(shown, shown.close)}, with no dividend and{" "}
          {option.rate ? `${formatPercent(option.rate, 1)} interest` : "no interest"}
        </summary>
        <div class="stack tight">
          <p class="muted">
            Use a premium from that same close. {touchCaveat(asked)} Interest makes calls dearer and puts
            cheaper, the more so the later they expire.
          </p>
          <NumberField
            label="Yearly interest"
            suffix="%"
            value={preference(rateName(asked))}
            read={(text) =>
              Math.abs(typedNumber(text, { near: 4 })) <= 100 ? typedNumber(text, { near: 4 }) : NaN
            }
            onChange={(typed) => setPreference(rateName(asked), typed)}
          />
        </div>
      </details>
    </>
  );
}
