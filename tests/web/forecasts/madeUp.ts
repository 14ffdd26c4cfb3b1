/** The prices and the model of the cases that are shared with Python. */
import contract from "@spec/contract.json";
import { dayNumber, weekday } from "../../../web/src/prices/calendars";
import type { Prices } from "../../../web/src/prices/prices";
import { type Security, securityFrom } from "../../../web/src/prices/security";
import cases from "../../cases/answers.json";

export function pricesOf(name: string): Prices {
  const made = cases.securities[name as keyof typeof cases.securities];
  const days: number[] = [];
  for (let day = dayNumber(made.origin); days.length < cases.rows; day--)
    if (made.everyDay || weekday(day) < 5) days.unshift(day);
  const close = Float64Array.from(days, (_, row) => made.close * Math.exp(cases.step * (row % 2)));
  const none = close.map(() => NaN);
  const security = securityFrom(made.security as Partial<Security>);
  const bars = { open: none, high: none, low: none, close, adjClose: close, volume: none };
  return { symbol: "DEMO", security, source: "", repairs: [], days: Int32Array.from(days), ...bars };
}

/** Python's `walk`: a normal forecast with the volatility of the last 250 returns. */
export function walk(prices: Prices) {
  const closes = [...prices.adjClose.subarray(-251)];
  const returns = closes.slice(1).map((close, row) => Math.log(close / closes[row]));
  const mean = returns.reduce((sum, one) => sum + one) / 250;
  const daily = Math.sqrt(returns.reduce((sum, one) => sum + (one - mean) ** 2, 0) / 249);
  const horizons = Array.from({ length: contract.year }, (_, day) => day + 1);
  const values = Float64Array.from(
    horizons.flatMap((day) => contract.normalScores.map((score) => score * daily * Math.sqrt(day))),
  );
  return Promise.resolve({
    prices,
    output: "quantiles" as const,
    horizons,
    origins: [prices.days.length - 1],
    values,
  });
}
