/** The watchlist's figures: how each column sorts, and the table that is exported. */
import { band } from "../../forecasts/distribution";
import { expectedMove } from "../../forecasts/options";
import { quotedAt } from "../../forecasts/quoted";
import { typedYield } from "../../store/yields";
import { type Cell, tableOf } from "../../ui/download";
import { dayOf } from "../../ui/format";
import type { Row } from "./rows";

/** The 80% range as log returns, and the expected move. */
export function forecastFigures({ forecast, listing }: Row, horizon: number) {
  const quantiles = forecast ? quotedAt(forecast, horizon, { dividendYield: typedYield(listing) }) : [];
  return { range: band(quantiles, 80), expected: expectedMove(quantiles) };
}

const widthOf = ([low, high]: number[]): number => high - low;

interface Column {
  title: string;
  rank: (row: Row, horizon: number) => number | string;
  /** The first press puts the lowest first. */
  startsLow?: boolean;
}

export const COLUMNS: Record<string, Column> = {
  symbol: { title: "Symbol", rank: ({ listing }) => listing.symbol, startsLow: true },
  price: { title: "Last price", rank: ({ close }) => close },
  move: { title: "Last move", rank: ({ move }) => move },
  unusual: { title: "How unusual", rank: ({ tailChance }) => -tailChance },
  week: { title: "Week's move", rank: ({ weekMove }) => weekMove },
  volatility: { title: "Volatility", rank: ({ volatilityPercentile }) => volatilityPercentile },
  earnings: { title: "Next earnings", rank: ({ earnings }) => dayOf(earnings?.first ?? ""), startsLow: true },
  range: { title: "Likely range", rank: (row, horizon) => widthOf(forecastFigures(row, horizon).range) },
  expected: { title: "Expected move", rank: (row, horizon) => forecastFigures(row, horizon).expected },
};

/** Put the rows in order. `by` is a column's key, with a minus before it for highest first. Gaps go last. */
export function sorted(rows: Row[], horizon: number, by: string): Row[] {
  const key = by.replace("-", "");
  if (!Object.hasOwn(COLUMNS, key)) return rows;
  const sign = by === key ? 1 : -1;
  const ranked = rows.map((row) => ({ row, rank: COLUMNS[key].rank(row, horizon) }));
  ranked.sort(
    ({ rank: a }, { rank: b }) =>
      Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || sign * (Number(a > b) - Number(a < b)),
  );
  return ranked.map(({ row }) => row);
}

/** The rows for a spreadsheet, with moves and volatilities as fractions. New columns go at the end. */
export const watchlistTable = (rows: Row[], horizon: number): Cell[][] =>
  tableOf(
    rows.map((row) => {
      const [{ listing, close, earnings }, { range, expected }] = [row, forecastFigures(row, horizon)];
      return {
        symbol: listing.symbol,
        name: listing.name,
        origin: listing.last,
        origin_close: close,
        currency: row.currency,
        last_move: row.move,
        p_last_move: row.tailChance,
        week_move: row.weekMove,
        volatility: row.volatility,
        volatility_percentile: row.volatilityPercentile,
        next_earnings: earnings?.first,
        earnings_basis: earnings?.basis,
        horizon,
        lower_80: close * Math.exp(range[0]),
        upper_80: close * Math.exp(range[1]),
        expected_move: expected,
        problem: row.problem,
      };
    }),
  );
