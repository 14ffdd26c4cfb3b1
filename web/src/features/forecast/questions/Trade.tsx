import {
  answerTrade,
  type SizedTrade,
  stopWithChance,
  tradeProblem,
  tradesInParts,
  USUAL_RISK,
} from "../../../forecasts/answers/trade";
import { STOP_CHANCES } from "../../../forecasts/touches";
import { currencyOf } from "../../../prices/units";
import { formatChance, formatMoney, formatNumber, formatPercent, formatQuantity } from "../../../ui/format";
import { NumberField } from "../../../ui/NumberField";
import { Segmented } from "../../../ui/Segmented";
import { typedAmount, typedPercent } from "../../../ui/typedNumber";
import { OddsBar } from "../../../ui/OddsBar";
import { isLatest } from "../../../forecasts/quoted";
import { money, shortDay } from "../../../widgets/forecast/phrases";
import type { ForecastDay } from "../../../widgets/forecast/viewModel";
import { type QuestionState, setPrices, rounded } from "./state";
import { PriceField, touchCaveat } from "./parts";
import { SavedPlans } from "./SavedPlans";
import { asShare, useAccount, usePreference } from "../../../widgets/usePreference";
import { DescriptionList } from "../../../ui/DescriptionList";

function StopAndTarget(state: QuestionState) {
  const { forecast, ahead, daily, prices, step } = state;
  const entry = prices.entry || forecast.start;
  const isShort = prices.stop > entry;
  const mirrored = (price: number) => rounded(entry ** 2 / price, step);
  const suggest = (chance: number) => stopWithChance(daily, ahead.horizon, prices, chance);
  return (
    <>
      <div class="pair">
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
        <PriceField state={state} name="entry" label="Entry" />
      </div>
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
      {plan.waits && (
        <p aria-live="polite">
          <b>{formatChance(plan.entered)} chance</b> of entry by {by}. After that:
        </p>
      )}
      <DescriptionList class="stats thirds" isLive items={items} />
      <OddsBar odds={odds} />
    </div>
  );
}

function Size({ forecast, ahead, account, plan }: ForecastDay & { account?: number; plan: SizedTrade }) {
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
  const row = (name: string, figure: string, remark?: string) => [
    <>
      {name}
      <small>{remark}</small>
    </>,
    figure,
  ];
  const [order, shares] = [
    plan.short ? "Sell short" : "Buy",
    `${formatQuantity(plan.shares)} ${unit}${plan.shares === 1 ? "" : "s"}`,
  ];
  const gaps = `with gaps${plan.dividends ? " and dividends" : plan.waits ? "" : " past it"}`;
  const items = [
    account && row(`${order} at ${money(forecast, plan.entry)}`, shares, `${amount(plan.cost)} in all`),
    row(
      `Average loss if stopped${each}`,
      amount(plan.lossIfStopped),
      `${amount(plan.lossAtStop)} at the stop, ${gaps}`,
    ),
    row(`Gain at the target${each}`, amount(plan.gainAtTarget)),
    row("Reward to risk", `${formatNumber(plan.rewardToRisk, 2)} to 1`),
    plan.dividends &&
      row(
        `Dividends that you ${plan.short ? "pay" : "receive"}${each}`,
        amount(Math.abs(plan.dividends)),
        `If it is still open on ${shortDay(ahead)}`,
      ),
  ];
  return (
    <>
      <DescriptionList class="sums" isLive items={items.filter(Array.isArray)} />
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

export function Trade(state: QuestionState) {
  const { forecast, ahead, daily, prices } = state;
  const currency = currencyOf(forecast.prices.security.currency);
  const [account, setAccount] = useAccount(currency);
  const [percent, setPercent] = usePreference("risk");
  const canSize = !Number.isNaN(account) && !Number.isNaN(percent);
  const order = {
    entry: prices.entry,
    stop: prices.stop,
    target: prices.target,
    ...(canSize && { account, risk: asShare(percent) }),
  };
  const problem = tradeProblem(forecast.start, order);
  const plan = problem ? undefined : answerTrade(forecast.prices, daily, ahead.horizon, order);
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
      {plan && canSize && <Size {...{ forecast, ahead, account, plan }} />}
      {isLatest(forecast) && <SavedPlans state={state} trade={plan} hasSize={Boolean(order.account)} />}
      <p class="muted small">
        No choice of stop and target gives you an edge: a nearer target is hit more often, and pays less.{" "}
        {touchCaveat(state)}
      </p>
    </>
  );
}
