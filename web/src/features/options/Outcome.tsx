import { isOption, isQuoted } from "../../forecasts/answers/legs";
import { worstRanges } from "../../forecasts/answers/payoff";
import type { Strategy } from "../../forecasts/answers/strategy";
import { DescriptionList } from "../../ui/DescriptionList";
import { dayOf, formatChance, formatDay, formatQuantity } from "../../ui/format";
import { Meter } from "../../ui/Meter";
import { money, shortDay } from "../../widgets/forecast/phrases";
import type { ForecastDay } from "../../widgets/forecast/viewModel";
import { PayoffChart } from "./PayoffChart";
import { amountOf, netOf } from "./wording";

type Props = ForecastDay & { strategy: Strategy };

/** Where the largest loss is taken, and how likely that is. */
function whenWorst({ forecast, strategy: { payoff, maxLoss, pMaxLoss } }: Props): string {
  if (maxLoss === Infinity) return "As the price rises";
  if (worstRanges(payoff).length) return `${formatChance(pMaxLoss)} chance`;
  const price = payoff.prices[payoff.profits.indexOf(Math.min(...payoff.profits))];
  return !maxLoss ? "" : price ? `At exactly ${money(forecast, price)}` : "If the price falls to zero";
}

function Figures(props: Props) {
  const { forecast, strategy } = props;
  const { cost, breakevens, pProfit, legs } = strategy;
  const sold = legs.filter(({ leg }) => isOption(leg) && leg.quantity < 0);
  const touches = new Map(sold.map(({ leg, pTouch }) => [leg.strike, pTouch]));
  const items = [
    [
      cost < 0 ? "Credit" : "Cost",
      amountOf(strategy, Math.abs(cost)),
      `Fair value ${netOf(strategy, strategy.fairValue)}`,
    ],
    ["Chance of profit", formatChance(pProfit), <Meter share={pProfit} />],
    ["Max profit", amountOf(strategy, strategy.maxProfit)],
    ["Max loss", <span class="down">{amountOf(strategy, strategy.maxLoss)}</span>, whenWorst(props)],
    [
      breakevens.length > 1 ? "Breakevens" : "Breakeven",
      breakevens.map((price) => money(forecast, price)).join(" and ") || "None",
    ],
    ...[...touches].map(([strike, chance]) => [
      `Touches ${formatQuantity(strike)}`,
      `${formatChance(chance)} chance`,
    ]),
  ];
  return <DescriptionList class="stats" items={items} isLive />;
}

function Warnings({ strategy }: { strategy: Strategy }) {
  const { legs, maxLoss, assignment, dividends } = strategy;
  return (
    <>
      {!maxLoss && (
        <p class="notice warn">
          These prices leave no way to lose, which no market offers for long. Check them.
        </p>
      )}
      {strategy.maxProfit <= 0 && (
        <p class="notice warn">At these prices it can't make a profit. Check them.</p>
      )}
      {legs.some(({ leg }) => isOption(leg) && !isQuoted(leg)) && (
        <p class="notice">Our fair value stands in for each empty premium. The market's will differ.</p>
      )}
      {assignment && (
        <p class="notice warn">
          <strong>Early assignment.</strong> A dividend is due around {formatDay(dayOf(assignment.date))}. A
          call that you sold may be assigned if it is in the money the day before, and the dividend then goes
          to its buyer.
        </p>
      )}
      {dividends !== 0 && (
        <p class="notice">
          The shares should also {dividends > 0 ? "receive" : "owe"} {amountOf(strategy, Math.abs(dividends))}{" "}
          in dividends, which the figures above leave out. With them, the chance of profit is{" "}
          {formatChance(strategy.pProfitWithDividends)}.
        </p>
      )}
    </>
  );
}

/** What the position makes or loses if it is held to the expiry. */
export function Outcome(props: Props & { multiplier: number; isMultiplierKnown: boolean }) {
  const { ahead, strategy, multiplier, isMultiplierKnown } = props;
  const isSizeGuessed = !isMultiplierKnown && strategy.currency !== "USD";
  return (
    <section id="outcome" class="card stack outcome" aria-label="At expiry">
      {strategy.maxLoss === Infinity && (
        <p class="notice bad" role="alert">
          <strong>The loss has no limit.</strong> It keeps growing as the price rises.
        </p>
      )}
      <h2>At expiry, {shortDay(ahead)}</h2>
      <PayoffChart {...props} />
      <Figures {...props} />
      <Warnings strategy={strategy} />
      <p class="muted small">
        For the whole position, at {formatQuantity(multiplier)} shares a contract and before fees.{" "}
        {isSizeGuessed && (
          <strong>Outside the US a contract may have another size. Set it under Assumptions.</strong>
        )}
      </p>
    </section>
  );
}

/** The position in a line, which stays in sight while its legs are chosen. */
export function Glance({ strategy }: { strategy: Strategy }) {
  const showOutcome = () => document.getElementById("outcome")?.scrollIntoView({ behavior: "smooth" });
  return (
    <button
      type="button"
      class={strategy.maxLoss === Infinity ? "glance unlimited" : "glance"}
      onClick={showOutcome}
    >
      <span>
        Max loss <b>{amountOf(strategy, strategy.maxLoss)}</b>
      </span>
      <span>
        {strategy.cost < 0 ? "Credit" : "Cost"} <b>{amountOf(strategy, Math.abs(strategy.cost))}</b>
      </span>
      <span>
        Chance of profit <b>{formatChance(strategy.pProfit)}</b>
      </span>
      <span aria-hidden="true">↓</span>
    </button>
  );
}
