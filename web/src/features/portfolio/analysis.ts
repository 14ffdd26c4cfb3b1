/** Load the holdings' prices, forecast each from the last day that they share, and draw the total. */
import contract from "@spec/contract.json";
import { loadPrices } from "../../store/catalogue";
import type { Prices } from "../../prices/prices";
import { forecastMany, type Model } from "../../engine/engine";
import { sum } from "../../support/matrices";
import { dayByDay } from "../../forecasts/forecast";
import { checkLength } from "../../forecasts/windows";
import { formatDay } from "../../ui/format";
import { closeOfTodaysShare, commonDays, countBelow, FEWEST_COMMON_DAYS, overlapping } from "./history";
import type { Book, Line } from "./lines";
import type { Position, Simulation } from "./risk";
import { inBackground } from "./worker";

/** Cutting more windows than this at once would make the page stutter. */
const GROUP = 10;

export interface Row extends Line {
  prices?: Prices;
  /** Why its prices can't be used. */
  problem?: string;
  /** In `unit`, for a share as it is today. */
  price?: number;
  /** In the total's currency, if it is in the total. */
  value?: number;
  /** Its place among the simulation's positions. */
  position?: number;
}

export interface Analysis extends Omit<Book, "lines"> {
  rows: Row[];
  total: number;
  /** Undefined if nothing in the total can move. */
  simulation?: Simulation;
}

async function rowOf(line: Line): Promise<Row> {
  if (line.holding.isCash) return { ...line, value: line.rate && line.rate * line.holding.quantity };
  if (!line.listing) return { ...line };
  try {
    const prices = await loadPrices(line.listing);
    checkLength(prices);
    return { ...line, prices, price: prices.close.at(-1) };
  } catch (error) {
    return { ...line, problem: (error as Error).message };
  }
}

const tooFewDays = ({ days }: Prices): string =>
  `Its prices, from ${formatDay(days[0])} to ${formatDay(days[days.length - 1])}, share fewer than ` +
  `${FEWEST_COMMON_DAYS} days with the others'. Open a history that overlaps theirs.`;

export async function analyse(
  { lines, ...book }: Book,
  model: Model,
  signal: AbortSignal,
): Promise<Analysis> {
  const rows = await Promise.all(lines.map(rowOf));
  const candidates = rows.flatMap((row) =>
    row.prices && row.rate ? [{ ...row.prices, row, rate: row.rate }] : [],
  );
  const held = overlapping(candidates);
  for (const prices of candidates) if (!held.includes(prices)) prices.row.problem = tooFewDays(prices);

  const day = held.length ? (commonDays(held).at(-1) as number) : NaN;
  const positions: Position[] = [];
  for (let start = 0; start < held.length; start += GROUP) {
    const group = held.slice(start, start + GROUP);
    const jobs = group.map((prices) => ({ prices, origins: [countBelow(prices.days, day)] }));
    for (const [i, forecast] of (await forecastMany(model, jobs, signal)).entries()) {
      const { row, rate, calendar, days, close, adjClose } = group[i];
      const [origin] = forecast.origins;
      row.price = closeOfTodaysShare({ close, adjClose }, origin);
      row.value = row.holding.quantity * row.price * rate;
      row.position = positions.length;
      positions.push({
        calendar,
        days: days.slice(0, origin + 1),
        adjClose,
        value: row.value,
        quantiles: dayByDay(forecast, contract.defaultHorizon),
      });
    }
  }
  signal.throwIfAborted();
  const simulation = held.length ? await inBackground((worker) => worker.simulate(positions)) : undefined;
  return { ...book, rows, total: sum(rows.map(({ value }) => value ?? 0)), simulation };
}
