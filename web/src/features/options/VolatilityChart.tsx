import { usualKind } from "../../forecasts/answers/valuation";
import type { ValuedContract } from "../../forecasts/chains/expiry";
import { Key } from "../../ui/charts/Chart";
import { formatPercent, formatRate } from "../../ui/format";
import { percentIn, Plot, type Range } from "./Plot";

const UNSOUND = ["impossible", "noQuote", "crossed", "stale"];

/** The market's volatility beside ours, for the options out of the money whose strikes the forecast covers. */
export function VolatilityChart({ contracts, start }: { contracts: ValuedContract[]; start: number }) {
  const covered = contracts.filter(({ fairVolatility }) => fairVolatility);
  const hasBothKinds = new Set(covered.map(({ kind }) => kind)).size > 1;
  const ours = covered.filter(({ kind, strike }) => !hasBothKinds || kind === usualKind(strike, start));
  const market = ours.filter(
    ({ impliedVolatility, doubt = "" }) => impliedVolatility && !UNSOUND.includes(doubt),
  );
  if (ours.length < 2) return null;

  const volatilities = [
    ...ours.map(({ fairVolatility }) => fairVolatility),
    ...market.map(({ impliedVolatility }) => impliedVolatility),
  ];
  const values: Range = [0.8 * Math.min(...volatilities), 1.1 * Math.max(...volatilities)];
  const [least, most] = [Math.min(ours[0].strike, start), Math.max(ours[ours.length - 1].strike, start)];
  const prices: Range = [least - (most - least) / 8, most + (most - least) / 30];
  const pointAt = (strike: number, value: number) =>
    `${percentIn(prices, strike)},${percentIn(values, value)}`;
  const nearest = market.find(({ strike }) => strike >= start) ?? market.at(-1);
  const label = nearest
    ? `Near the money, the market's volatility is ${formatPercent(nearest.impliedVolatility, 1)}, and ours is ${formatPercent(nearest.fairVolatility, 1)}.`
    : "Our volatility at each strike. The chain has no usable quote for them.";
  return (
    <figure class="volatilities">
      <figcaption class="chart-caption">
        Volatility by strike:
        <Key kind="market">the market's</Key>
        <Key kind="ours">ours</Key>
      </figcaption>
      <Plot {...{ label, prices, values, start }} formatValue={formatRate}>
        <path class="line" d={`M${ours.map((one) => pointAt(one.strike, one.fairVolatility)).join(" ")}`} />
        <path
          class="dots"
          d={market.map((one) => `M${pointAt(one.strike, one.impliedVolatility)}h0`).join("")}
        />
      </Plot>
    </figure>
  );
}
