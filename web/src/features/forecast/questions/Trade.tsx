import spec from "@spec/touches.json";
import { useState } from "preact/hooks";
import { priceTouched, STOP_CHANCES } from "../../../forecasts/touches";
import { planTrade, type TradePlan, tradeProblem } from "../../../forecasts/trades";
import { planOf, setPlan } from "../../../store/plans";
import { preference, setPreference } from "../../../store/preferences";
import { formatChance, formatMoney, formatQuantity, isoDate } from "../../../ui/format";
import { NumberField } from "../../../ui/NumberField";
import { Problem } from "../../../ui/Problem";
import { Segmented } from "../../../ui/Segmented";
import { typedNumber } from "../../../ui/typedNumber";
import { PlanLine } from "../../following/PlanLine";
import { currencyOf } from "../../../prices/units";
import { OddsBar } from "../../symbol/OddsBar";
import { isLatest } from "../shown";
import { money, shortDay } from "../words";
import { type Asked, askPrices, rounded } from "./asked";
import { PriceField, touchCaveat } from "./parts";

const RISK = "risk";

/** The account in the symbol's currency, which is pounds where its prices are in pence. */
function accountOf({ shown }: Asked) {
  const currency = currencyOf(shown.prices.security.currency);
  const name = `account ${currency}`;
  const unitsEach = currency === shown.prices.security.currency ? 1 : 100;
  return { currency, name, unitsEach, size: preference(name), percent: preference(RISK) };
}

function Levels(asked: Asked) {
  const { shown, ahead, paths, prices, step } = asked;
  const isShort = prices.stop > shown.close;
  const mirrored = (price: number) => rounded(shown.close ** 2 / price, step);
  const suggest = (chance: number) => priceTouched(paths, chance, isShort ? "above" : "below", ahead.horizon);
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
          askPrices(asked, { stop: mirrored(prices.stop), target: mirrored(prices.target) })
        }
      />
      <div class="pair">
        <PriceField asked={asked} name="stop" label="Stop" />
        <PriceField asked={asked} name="target" label="Target" />
      </div>
      <p class="row small muted suggestions">
        Suggest a stop hit
        {STOP_CHANCES.map((chance) => (
          <button
            key={chance}
            type="button"
            class="chip"
            onClick={() => askPrices(asked, { stop: rounded(suggest(chance), step) })}
          >
            1 time in {Math.round(1 / chance)}
          </button>
        ))}
      </p>
    </>
  );
}

function Odds({ plan, by }: { plan: TradePlan; by: string }) {
  const odds: [number, number, number] = [plan.stopFirst, plan.neither, plan.targetFirst];
  return (
    <div class="stack tight">
      <dl class="stats thirds" aria-live="polite">
        {["Stop first", `Neither by ${by}`, "Target first"].map((name, i) => (
          <div key={i}>
            <dt>{name}</dt>
            <dd>{formatChance(odds[i])}</dd>
          </div>
        ))}
      </dl>
      <OddsBar odds={odds} />
    </div>
  );
}

function Account(asked: Asked) {
  const { currency, name, size, percent } = accountOf(asked);
  const within = (value: number, most: number) => (value > 0 && value <= most ? value : NaN);
  return (
    <div class="pair">
      <NumberField
        label="Your account"
        suffix={currency}
        placeholder="Its size"
        value={size}
        read={(text) => within(typedNumber(text, { near: 10_000 }), 1e15)}
        onChange={(value) => setPreference(name, value)}
      />
      <NumberField
        label="Share to risk"
        suffix="%"
        placeholder={String(100 * spec.risk)}
        value={percent}
        read={(text) => within(typedNumber(text, { near: 1 }), 100)}
        onChange={(value) => setPreference(RISK, value)}
      />
    </div>
  );
}

function Size({ asked, plan }: { asked: Asked; plan: TradePlan }) {
  const { currency, unitsEach, size } = accountOf(asked);
  const { shown } = asked;
  const amount = (units: number) =>
    size ? formatMoney(units / unitsEach, currency, 100) : money(shown, units);
  const unit = shown.prices.security.exchange === "24/7" ? "unit" : "share";
  if (!plan.shares) {
    return (
      <p class="notice warn">
        Even one {unit} would risk more than that. Risk more, or move the stop nearer.
      </p>
    );
  }
  const each = size ? "" : `, a ${unit}`;
  return (
    <>
      <dl class="sums" aria-live="polite">
        {size && (
          <div>
            <dt>
              {plan.short ? "Sell short" : "Buy"} at {money(shown, shown.close)}
              <small>{amount(plan.cost)} in all</small>
            </dt>
            <dd>{`${formatQuantity(plan.shares)} ${unit}${plan.shares === 1 ? "" : "s"}`}</dd>
          </div>
        )}
        <div>
          <dt>
            Average loss if stopped{each}
            <small>{amount(plan.lossAtStop)} at the stop, plus gaps past it</small>
          </dt>
          <dd>{amount(plan.lossIfStopped)}</dd>
        </div>
        <div>
          <dt>Gain at the target{each}</dt>
          <dd>{amount(plan.gainAtTarget)}</dd>
        </div>
      </dl>
      {size && plan.cost > size * unitsEach && (
        <p class="notice warn">
          That many cost more than your whole account. Risk less, or move the stop further off.
        </p>
      )}
    </>
  );
}

function Save({ shown, ahead, prices: { stop, target } }: Asked) {
  const [isRefused, setRefused] = useState(false);
  const [from, until] = [shown.prices.days[shown.origin], ahead.day].map(isoDate);
  const saved = planOf(shown.listing);
  const isSaved = saved?.stop === stop && saved.target === target && saved.until === until;
  const save = async () =>
    setRefused(!(await setPlan(shown.listing, { entry: shown.close, stop, target, from, until })));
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

function planFor(asked: Asked): TradePlan {
  const { shown, ahead, paths, prices } = asked;
  const { size, percent, unitsEach } = accountOf(asked);
  const sizing = { account: size && size * unitsEach, risk: percent && percent / 100 };
  const fractional = shown.prices.security.exchange === "24/7";
  return planTrade(paths, { stop: prices.stop, target: prices.target, ...sizing, fractional }, ahead.horizon);
}

export function Trade(asked: Asked) {
  const { shown, ahead, prices } = asked;
  const problem = tradeProblem(shown.close, prices.stop, prices.target);
  const plan = problem ? undefined : planFor(asked);
  const saved = isLatest(shown) && planOf(shown.listing);
  return (
    <>
      <Levels {...asked} />
      {plan ? <Odds plan={plan} by={shortDay(ahead)} /> : <p class="notice warn">{problem}</p>}
      <Account {...asked} />
      {plan && <Size asked={asked} plan={plan} />}
      {plan && isLatest(shown) && <Save {...asked} />}
      {saved && (
        <ul class="entries">
          <PlanLine listing={shown.listing} plan={saved} prices={shown.prices} />
        </ul>
      )}
      <p class="muted small">
        No choice of stop and target gives you an edge: a nearer target is hit more often, and pays less.{" "}
        {touchCaveat(asked)}
      </p>
    </>
  );
}
