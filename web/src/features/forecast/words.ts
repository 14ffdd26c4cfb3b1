import type { DayAhead } from "../../engine/outlook";
import { formatDay, formatMoney } from "../../ui/format";
import type { Shown } from "./shown";

export const money = ({ prices, close }: Shown, value: number): string =>
  formatMoney(value, prices.security.currency, close);

/** `$109.21 to $143.48` */
export const rangeOf = (shown: Shown, ahead: DayAhead): string =>
  ahead
    .range(80)
    .map((end) => money(shown, end))
    .join(" to ");

/** `on Fri 8 Mar 2024`, or `around …` where the exchange's holidays are unknown. */
export const when = ({ day, approximate }: DayAhead): string =>
  `${approximate ? "around" : "on"} ${formatDay(day, { weekday: true })}`;

/** `8 Mar`, beside a heading that has the whole date. */
export const shortDay = ({ day }: Pick<DayAhead, "day">): string => formatDay(day, { year: false });
