/** The ways to narrow the watchlist, by their names in the address. */
import { sessionsAfter } from "../../forecasts/horizons";
import type { Route } from "../../navigation/route";
import { timing } from "../../prices/earnings";
import { isStarred } from "../../store/stars";
import type { Row } from "./rows";

/** A volatility in the top or the bottom fifth of its year is high or low. */
const EXTREME = 0.2;

type Choices = Record<string, [text: string, passes: (row: Row, horizon: number) => boolean]>;

function hasEarningsWithin({ forecast, earnings }: Row, horizon: number): boolean {
  if (!forecast || !earnings) return false;
  const days = sessionsAfter(forecast.prices, forecast.prices.days.length - 1, horizon);
  return timing(earnings, days[horizon - 1]) !== "after";
}

export const FILTERS: Record<string, [label: string, choices: Choices]> = {
  show: ["Symbols", { starred: ["Starred", ({ listing }) => isStarred(listing)] }],
  week: [
    "Week's move",
    { up: ["Up", ({ weekMove }) => weekMove > 0], down: ["Down", ({ weekMove }) => weekMove < 0] },
  ],
  volatility: [
    "Volatility",
    {
      high: ["High for its year", ({ volatilityPercentile }) => volatilityPercentile >= 1 - EXTREME],
      low: ["Low for its year", ({ volatilityPercentile }) => volatilityPercentile <= EXTREME],
    },
  ],
  earnings: [
    "Earnings",
    {
      due: ["Due", hasEarningsWithin],
      clear: ["None known", (row, horizon) => !row.problem && !hasEarningsWithin(row, horizon)],
    },
  ],
};

export function filtered(rows: Row[], horizon: number, params: Route["params"]): Row[] {
  const wanted = (params.filter ?? "").trim().toUpperCase();
  const tests = Object.entries(FILTERS).flatMap(([name, [, choices]]) =>
    Object.entries(choices).flatMap(([choice, [, passes]]) => (choice === params[name] ? passes : [])),
  );
  return rows.filter(
    (row) =>
      `${row.listing.symbol} ${row.listing.name}`.toUpperCase().includes(wanted) &&
      tests.every((passes) => passes(row, horizon)),
  );
}
