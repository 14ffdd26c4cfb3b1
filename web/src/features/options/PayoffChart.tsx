import { useState } from "preact/hooks";
import { rangesWhere } from "../../forecasts/answers/payoff";
import type { Strategy } from "../../forecasts/answers/strategy";
import { chanceBelow, returnAtZ } from "../../forecasts/distribution";
import { inWholes } from "../../prices/units";
import { upTo } from "../../support/lists";
import { Key } from "../../ui/charts/Chart";
import { formatChance } from "../../ui/format";
import { money } from "../../widgets/forecast/phrases";
import type { ForecastDay } from "../../widgets/forecast/viewModel";
import { percentIn, Plot, type Range } from "./Plot";
import { amountOf } from "./wording";

/** The chart spans this many standard deviations each way, or more to take in every strike. */
const SCORE = 2.4;
const POINTS = 60;
/** The forecast's density steps at each quantile, so it is averaged over this share of its range each way. */
const SMOOTHING = 0.05;

/** The profit at expiry, drawn over the forecast's distribution. */
export function PayoffChart({ forecast, ahead, strategy }: ForecastDay & { strategy: Strategy }) {
  const [{ start }, { payoff, breakevens }] = [forecast, strategy];
  const [pointed, setPointed] = useState<number>();
  const likely = [-SCORE, SCORE].map((score) => start * Math.exp(returnAtZ(ahead.quantiles, score)));
  const strikes = payoff.prices.slice(1);
  const [least, most] = [Math.min(...likely, ...strikes), Math.max(...likely, ...strikes)];
  const prices: Range = [Math.max(least - (most - least) / 12, 0), most + (most - least) / 12];
  const profitAt = (price: number) => inWholes(payoff.profitAt(price), forecast.prices.security.currency);
  const corners = [prices[0], ...strikes, prices[1]];
  const [worst, best] = [Math.min(0, ...corners.map(profitAt)), Math.max(0, ...corners.map(profitAt))];
  const room = (best - worst) / 7 || 1;
  const values: Range = [worst - room, best + room];
  const pointAt = (price: number) => `${percentIn(prices, price)},${percentIn(values, profitAt(price))}`;

  const under = (price: number) => (price > 0 ? chanceBelow(ahead.quantiles, Math.log(price / start)) : 0);
  const reach = SMOOTHING * (likely[1] - likely[0]);
  const densityAt = (price: number) =>
    under(price + reach) - under(price - reach) + under(price + 2 * reach) - under(price - 2 * reach);
  const grid = upTo(POINTS + 1).map(
    (step) => likely[0] + (1.6 * (step / POINTS) - 0.3) * (likely[1] - likely[0]),
  );
  const peak = Math.max(...grid.map(densityAt));

  function areaOver([from, to]: Range): string {
    const [low, high] = [Math.max(from, prices[0]), Math.min(to, prices[1])];
    if (low >= high) return "";
    const top = [low, ...grid.filter((price) => low < price && price < high), high].map(
      (price) => `${percentIn(prices, price)},${(80 * densityAt(price)) / peak}`,
    );
    return `M${percentIn(prices, low)},0L${top.join(" ")}V0Z`;
  }

  return (
    <figure class="payoff">
      <figcaption class="chart-caption">
        {pointed === undefined ? (
          <>
            <Key kind="profit">Profit at expiry</Key>
            <Key kind="density">Where the price may end</Key>
          </>
        ) : (
          <span>
            At {money(forecast, pointed)}: <b>{amountOf(strategy, profitAt(pointed))}</b> ·{" "}
            {pointed < start
              ? `${formatChance(under(pointed))} to end lower`
              : `${formatChance(1 - under(pointed))} to end higher`}
          </span>
        )}
      </figcaption>
      <Plot
        label={`The profit at expiry runs from ${amountOf(strategy, worst)} to ${amountOf(strategy, best)} over the likely prices.`}
        {...{ prices, values, start }}
        formatValue={(value) => amountOf(strategy, value)}
        onPoint={setPointed}
      >
        <path class="density" d={areaOver(prices)} />
        <path class="gains" d={rangesWhere(payoff, 1).map(areaOver).join("")} />
        <path class="losses" d={rangesWhere(payoff, -1).map(areaOver).join("")} />
        <path class="line" d={`M${corners.map(pointAt).join(" ")}`} />
        <path class="dots" d={breakevens.map((price) => `M${pointAt(price)}h0`).join("")} />
        {pointed !== undefined && <path class="pointed" d={`M${percentIn(prices, pointed)},0V100`} />}
      </Plot>
    </figure>
  );
}
