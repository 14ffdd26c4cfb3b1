import type { DailyForecast } from "../../engine/dailyForecast";
import type { DayAhead } from "../../engine/daysAhead";
import { formatDay, formatMoney, formatShortDay } from "../../ui/format";

export const money = ({ prices, close }: DailyForecast, value: number): string =>
  formatMoney(value, prices.security.currency, close);

/** `$109.21 to $143.48` */
export const rangeOf = (forecast: DailyForecast, ahead: DayAhead): string =>
  ahead
    .range(80)
    .map((end) => money(forecast, end))
    .join(" to ");

/** `on Fri 8 Mar 2024`, or `around …` where the exchange's holidays are unknown. */
export const when = ({ day, approximate }: DayAhead): string =>
  `${approximate ? "around" : "on"} ${formatDay(day, { weekday: true })}`;

/** `8 Mar`, beside a heading that has the whole date. */
export const shortDay = ({ day }: Pick<DayAhead, "day">): string => formatShortDay(day);
