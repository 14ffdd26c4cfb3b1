import { useState } from "preact/hooks";
import {
  answerTrade,
  type Order,
  type SizedTrade,
  tradeProblem,
  tradesInParts,
  USUAL_RISK,
} from "../../../forecasts/answers/trade";
import { priceTouched, STOP_CHANCES } from "../../../forecasts/touches";
import { currencyOf } from "../../../prices/units";
import { entryOf, planOf, setPlan } from "../../../store/plans";
import { formatChance, formatMoney, formatPercent, formatQuantity, isoDate } from "../../../ui/format";
import { NumberField } from "../../../ui/NumberField";
import { Problem } from "../../../ui/Problem";
import { Segmented } from "../../../ui/Segmented";
import { typedAmount, typedPercent } from "../../../ui/typedNumber";
import { PlanLine } from "../../../widgets/plans/PlanLine";
import { OddsBar } from "../../../ui/OddsBar";
import { isLatest } from "../../../forecasts/quoted";
import { money, shortDay } from "../../../widgets/forecast/phrases";
import { type QuestionState, setPrices, rounded } from "./state";
import { PriceField, touchCaveat } from "./parts";
import { asShare, usePreference } from "../../../widgets/usePreference";
import { DescriptionList } from "../../../ui/DescriptionList";

function StopAndTarget(state: QuestionState) {
  const { forecast, ahead, daily, prices, step } = state;
  const isShort = prices.stop > forecast.start;
  const mirrored = (price: number) => rounded(forecast.start ** 2 / price, step);
  const suggest = (chance: number) => priceTouched(daily, chance, isShort ? "above" : "below", ahead.horizon);
  return (
    <>
      <Segmented
        label="Side"
        options={[
          [false, "Buy"],
          [true, "Sell short"],
        ]}
        value={isShort}
        onChange={(short) =>
          short === isShort ||
          setPrices(state, { stop: mirrored(prices.stop), target: mirrored(prices.target) })
        }
      />
      <div class="pair">
        <PriceField state={state} name="stop" label="Stop" />
        <PriceField state={state} name="target" label="Target" />
      </div>
      <p class="row small muted suggestions">
        Suggest a stop
        {STOP_CHANCES.map((chance) => (
          <button
            key={chance}
            type="button"
            class="chip"
            title={`A stop with a ${formatPercent(chance)} chance of being hit`}
            onClick={() => setPrices(state, { stop: rounded(suggest(chance), step) })}
          >
            {formatPercent(chance)} chance
          </button>
        ))}
      </p>
    </>
  );
}

function Odds({ plan, by }: { plan: SizedTrade; by: string }) {
  const odds: [number, number, number] = [plan.stopFirst, plan.neither, plan.targetFirst];
  const items = ["Stop first", `Neither by ${by}`, "Target first"].map((name, i) => [
    name,
    formatChance(odds[i]),
  ]);
  return (
    <div class="stack tight">
      <DescriptionList class="stats thirds" isLive items={items} />
      <OddsBar odds={odds} />
    </div>
  );
}

function Size({
  state: { forecast, ahead },
  order,
  plan,
}: {
  state: QuestionState;
  order: Order;
  plan: SizedTrade;
}) {
  const { account } = order;
  const { lot } = forecast.prices.security;
  const amount = (value: number) => formatMoney(value, plan.currency, account ? 100 : plan.cost);
  const unit = tradesInParts(forecast.prices) ? "unit" : "share";
  if (account && !plan.shares) {
    return (
      <p class="notice warn">
        Even one {lot && lot > 1 ? `lot of ${formatQuantity(lot)} shares` : unit} would lose{" "}
        {amount(plan.leastLoss)} at the stop, which is {formatPercent(plan.leastLoss / account, 2)} of your
        account. Risk more, or move the stop nearer.
      </p>
    );
  }
  const each = account ? "" : `, a ${unit}`;
  return (
    <>
      <dl class="sums" aria-live="polite">
        {account && (
          <div>
            <dt>
              {plan.short ? "Sell short" : "Buy"} at {money(forecast, forecast.start)}
              <small>{amount(plan.cost)} in all</small>
            </dt>
            <dd>{`${formatQuantity(plan.shares)} ${unit}${plan.shares === 1 ? "" : "s"}`}</dd>
          </div>
        )}
        <div>
          <dt>
            Average loss if stopped{each}
            <small>
              {amount(plan.lossAtStop)} at the stop, with gaps{plan.dividends ? " and dividends" : " past it"}
            </small>
          </dt>
          <dd>{amount(plan.lossIfStopped)}</dd>
        </div>
        <div>
          <dt>Gain at the target{each}</dt>
          <dd>{amount(plan.gainAtTarget)}</dd>
        </div>
        {plan.dividends !== 0 && (
          <div>
            <dt>
              Dividends that you {plan.short ? "pay" : "receive"}
              {each}
              <small>If it is still open on {shortDay(ahead)}</small>
            </dt>
            <dd>{amount(Math.abs(plan.dividends))}</dd>
          </div>
        )}
      </dl>
      {plan.needsBorrowing && (
        <p class="notice warn">
          That many cost more than your whole account. Risk less, or move the stop further off.
        </p>
      )}
      {account && plan.isLotUnknown && (
        <p class="notice">On this exchange each stock has its own board lot. Set this one's below.</p>
      )}
    </>
  );
}

function Save({ forecast, ahead, prices: { stop, target } }: QuestionState) {
  const [isRefused, setRefused] = useState(false);
  const [from, until] = [forecast.prices.days[forecast.origin], ahead.day].map(isoDate);
  const saved = planOf(forecast.listing);
  const isSaved = saved?.stop === stop && saved.target === target && saved.until === until;
  const save = async () =>
    setRefused(!(await setPlan(forecast.listing, { ...entryOf(forecast), stop, target, from, until })));
  return (
    <>
      <button type="button" class="button primary" disabled={isSaved} onClick={save}>
        {isSaved
          ? "Saved. Your next visit shows how it went"
          : saved
            ? "Replace your saved plan"
            : "Save this plan"}
      </button>
      {isRefused && (
        <Problem error="This browser won't store the plan, so it will be gone when the page closes." />
      )}
    </>
  );
}

export function Trade(state: QuestionState) {
  const { forecast, ahead, daily, prices } = state;
  const currency = currencyOf(forecast.prices.security.currency);
  // A size may have been typed while the currency was unknown.
  const [account, setAccount] = usePreference(`account ${currency}`, "account ");
  const [percent, setPercent] = usePreference("risk");
  const canSize = !Number.isNaN(account) && !Number.isNaN(percent);
  const order = {
    stop: prices.stop,
    target: prices.target,
    ...(canSize && { account, risk: asShare(percent) }),
  };
  const problem = tradeProblem(forecast.start, order);
  const plan = problem ? undefined : answerTrade(forecast.prices, daily, ahead.horizon, order);
  const saved = isLatest(forecast) && planOf(forecast.listing);
  return (
    <>
      <StopAndTarget {...state} />
      {plan ? <Odds plan={plan} by={shortDay(ahead)} /> : <p class="notice warn">{problem}</p>}
      <div class="pair">
        <NumberField
          label="Your account"
          suffix={currency}
          placeholder="Its size"
          value={account}
          read={(text) => typedAmount(text, 10_000)}
          onChange={setAccount}
        />
        <NumberField
          label="Risk per trade"
          suffix="%"
          placeholder={String(100 * USUAL_RISK)}
          value={percent}
          read={(text) => typedPercent("risk", text)}
          onChange={setPercent}
        />
      </div>
      {plan && canSize && <Size {...{ state, order, plan }} />}
      {plan && isLatest(forecast) && <Save {...state} />}
      {saved && (
        <ul class="entries">
          <PlanLine listing={forecast.listing} plan={saved} prices={forecast.prices} />
        </ul>
      )}
      <p class="muted small">
        No choice of stop and target gives you an edge: a nearer target is hit more often, and pays less.{" "}
        {touchCaveat(state)}
      </p>
    </>
  );
}
