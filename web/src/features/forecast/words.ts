import type { DayAhead } from "../../engine/outlook";
import { formatDay, formatMoney } from "../../ui/format";
import type { Shown } from "./shown";

export const money = ({ prices, close }: Shown, value: number): string =>
  formatMoney(value, prices.currency, close);

/** `on Fri 8 Mar 2024`, or `around …` where the exchange's holidays are unknown. */
export const when = ({ day, approximate }: DayAhead): string =>
  `${approximate ? "around" : "on"} ${formatDay(day, { weekday: true })}`;
