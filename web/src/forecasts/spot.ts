/**
 * What the price now changes in a forecast from the last close. The twin of forecasts/spot.py.
 *
 * The model is run again with the move so far as a provisional bar. That run counts for nothing while the
 * price is still at the close, and in full once it has moved by about three ordinary days' moves.
 */
import contract from "@spec/contract.json";
import { datesAhead } from "../prices/calendars";
import { paidSinceClose } from "../prices/dividends";
import type { Prices } from "../prices/prices";
import { returnAtZ } from "./distribution";
import { type ModelOutputs, quantilesAt, reachOf } from "./forecast";

const MEDIAN = contract.levels.indexOf(0.5);
const LEAST_VARIANCE = 1e-30;

/** Whether a price is near enough to the close not to be a slip, such as pounds typed for pence. */
export const isPlausibleSpot = (spot: number, close: number): boolean =>
  spot / close >= 1 / contract.farthestSpot && spot / close <= contract.farthestSpot;

/** The total returns from the price now to each close. `predict` forecasts from some prices' last bar. */
export async function fromSpot<Made extends ModelOutputs>(
  predict: (prices: Prices) => Promise<Made>,
  prices: Prices,
  spot: number,
): Promise<Made> {
  const moved = withProvisionalBar(prices, spot);
  const [before, after] = await Promise.all([prices, moved].map((each) => predict(each)));
  const [close, now] = moved.adjClose.subarray(-2);
  return before.output === "odds"
    ? before
    : { ...before, ...afterMove(before, after, Math.log(now / close)) };
}

/**
 * Rescale a forecast by the one from a day later, after this log return. The rest of today counts as an
 * ordinary day, so earnings that caused the move aren't counted again.
 */
export function afterMove(before: ModelOutputs, after: ModelOutputs, move: number): ModelOutputs {
  const horizons = Array.from({ length: reachOf(before) }, (_, day) => day + 1);
  const [old, later] = [before, after].map((made) => daysOf(made, horizons));
  const weight = -Math.expm1(-(move ** 2) / old[0].ordinary / 2);
  const fresh = [{ variance: later[0].ordinary, multiplier: 1 }, ...later];
  let [oldTotal, freshTotal, ordinaryTotal, total] = [0, 0, 0, 0];
  const days = old.map(({ quantiles, variance, ordinary, multiplier }, day) => {
    const earlier = total;
    oldTotal += variance;
    freshTotal += fresh[day].variance;
    ordinaryTotal += ordinary;
    // Half a day's bar looks calm to a model, which is no reason to narrow the range.
    total = (1 - weight) * oldTotal + weight * Math.max(freshTotal, ordinaryTotal);
    const [median, scale] = [quantiles[MEDIAN], Math.sqrt(total / oldTotal)];
    return {
      quantiles: quantiles.map((quantile) => median + (quantile - median) * scale),
      sigma: Math.sqrt(Math.max(total - earlier, 0)),
      multiplier: Math.sqrt((1 - weight) * multiplier ** 2 + weight * fresh[day].multiplier ** 2),
    };
  });
  return {
    ...before,
    horizons,
    values: Float64Array.from(days.flatMap(({ quantiles }) => quantiles)),
    sigmas: Float64Array.from(days, ({ sigma }) => sigma),
    multipliers: before.multipliers && Float64Array.from(days, ({ multiplier }) => multiplier),
  };
}

/** The prices with a bar for the next trading day, which runs straight from the last close to `spot`. */
function withProvisionalBar(prices: Prices, spot: number): Prices {
  const last = prices.days.length - 1;
  const open = prices.close[last] - paidSinceClose(prices, last, spot);
  const extended = (column: Float64Array, value = column[last]) => Float64Array.from([...column, value]);
  const others = Object.entries(prices.otherColumns ?? {});
  return {
    ...prices,
    days: Int32Array.from([...prices.days, ...datesAhead(prices, 1).days]),
    open: extended(prices.open, open),
    high: extended(prices.high, Math.max(open, spot)),
    low: extended(prices.low, Math.min(open, spot)),
    close: extended(prices.close, spot),
    adjClose: extended(prices.adjClose, (prices.adjClose[last] * spot) / open),
    volume: extended(prices.volume, NaN),
    otherColumns: Object.fromEntries(others.map(([header, column]) => [header, extended(column)])),
  };
}

/** Each day's quantiles, how much the variance grows on it, and how much it would on an ordinary day. */
function daysOf(forecast: ModelOutputs, horizons: number[]) {
  let widest = 0;
  return horizons.map((horizon) => {
    const [quantiles, earlier] = [quantilesAt(forecast, horizon), widest];
    widest = Math.max(widest, (returnAtZ(quantiles, 1) - returnAtZ(quantiles, -1)) / 2);
    const [variance, multiplier] = [
      widest ** 2 - earlier ** 2 + LEAST_VARIANCE,
      forecast.multipliers?.[horizon - 1] ?? 1,
    ];
    return { quantiles, variance, multiplier, ordinary: variance / multiplier ** 2 };
  });
}
