/** The coming days on which a model expects unusually large moves, and why. */
import contract from "@spec/contract.json";
import { isoDate } from "../prices/calendars";
import type { Prices } from "../prices/prices";
import type { EarningsDate } from "../prices/security";
import { partOf, type ModelOutputs } from "./forecast";
import { sessionsAfter } from "./horizons";

/** One big day, or the biggest of a run of them. */
export interface BigDay {
  horizon: number;
  day: number;
  /** Its volatility, as a multiple of an ordinary day's. */
  size: number;
  /** The run's ends. */
  first: number;
  last: number;
  /** The earnings date that explains it. With none, only the rhythm of past big days suggests it. */
  earnings?: EarningsDate;
}

/** Among the first `days` after the `index`-th origin. None from a model that doesn't say. */
export function bigDays(forecast: ModelOutputs & { prices: Prices }, days: number, index = 0): BigDay[] {
  const multipliers = forecast.multipliers && partOf(forecast, forecast.multipliers, index).subarray(0, days);
  if (!multipliers?.some((multiplier) => multiplier >= contract.bigDay)) return [];
  const [{ prices }, origin] = [forecast, forecast.origins[index]];
  const dates = [prices.days[origin], ...sessionsAfter(prices, origin, multipliers.length)];
  const mayHaveEarnings = ["stock", ""].includes(prices.security.kind);
  const found: BigDay[] = [];
  for (let start = 0, stop = 0; start < multipliers.length; start = ++stop) {
    while (multipliers[stop] >= contract.bigDay) stop++;
    if (stop === start) continue;
    const size = Math.max(...multipliers.subarray(start, stop));
    const horizon = multipliers.indexOf(size, start) + 1;
    // Earnings after the close move the next day, so the day before the run counts too.
    const [since, until] = [dates[start], dates[stop]].map(isoDate);
    const earnings = prices.security.earnings?.find(({ first, last }) => first <= until && last >= since);
    if (!earnings && !mayHaveEarnings) continue;
    found.push({ horizon, day: dates[horizon], size, first: dates[start + 1], last: dates[stop], earnings });
  }
  return found;
}
