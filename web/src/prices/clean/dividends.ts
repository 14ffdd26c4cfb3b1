/**
 * Find the dividends that the rows show. The twin of prices/clean/dividends.py.
 *
 * The gap between the close and the adjusted close comes first, since it stays in the unit of the closes
 * through any split or join. Listed payments fill in where it is silent.
 */
import spec from "@spec/dividends.json";
import { dayNumber, isoDate } from "../calendars";
import type { Repair } from "../prices";
import { type Dividend, mayBeShare, type Security } from "../security";
import { addRepair, type Bars, logReturns, rowsWhere } from "./bars";

const { gap: GAP, listed: LISTED, cashFund: CASH_FUND } = spec;
const HEADERS = new RegExp(spec.headers);
const DIGITS = 5;

type Closes = Pick<Bars, "days" | "close" | "adj_close">;

/**
 * The payments up to the last bar, or null if nothing tells of them. `hasBoth` says that a vendor gave both
 * closes, and `security` has any payments that were listed.
 */
export function settleDividends(
  bars: Closes,
  hasBoth: boolean,
  security: Security,
  repairs: Repair[],
): Dividend[] | null {
  // None come off an index or a currency, yet their options allow for a yield, so theirs stay unknown.
  if (!mayBeShare(security)) return security.kind === "coin" ? [] : null;
  const hasGap = hasBoth || addBackPayouts(bars, repairs);
  if (!hasGap && !security.dividends) return null;
  const shown = hasGap ? inGap(bars) : [];
  const since = shown.length ? isoDate(dayNumber(shown[shown.length - 1].date) + LISTED.sameWithinDays) : "";
  const last = isoDate(bars.days[bars.days.length - 1]);
  return [...shown, ...(security.dividends ?? []).filter(({ date }) => since < date && date <= last)];
}

/**
 * The payments in a file's column of dividends. One that has an amount on most days holds a rate. A few
 * zeros, from a short file that was joined on, don't show that nothing was paid.
 */
export function listedDividends(
  days: ArrayLike<number>,
  columns: Partial<Record<string, ArrayLike<number>>> = {},
): Dividend[] | null {
  for (const [header, amounts = []] of Object.entries(columns)) {
    if (!HEADERS.test(header.toLowerCase().replace(/^other:|[^a-z]/g, ""))) continue;
    const paid = rowsWhere(days.length, (row) => amounts[row] > 0 && amounts[row] < Infinity);
    const isTelling =
      paid.length || 2 * rowsWhere(days.length, (row) => amounts[row] === 0).length > days.length;
    if (!isTelling || paid.length > LISTED.mostRows * days.length) continue;
    const byDay = new Map(paid.map((row) => [days[row], amounts[row]]));
    return [...byDay].sort(([a], [b]) => a - b).map(([day, amount]) => ({ date: isoDate(day), amount }));
  }
  return null;
}

/** Whether the rows say that their adjusted closes were made without dividends, as `tickercast clean` prints them. */
export function isMarkedUnknown(rows: Partial<Record<string, ArrayLike<number>>>, bars: Closes): boolean {
  return Array.from(rows[`other:${spec.knownHeader}`] ?? []).includes(0) && !inGap(bars).length;
}

/**
 * Adjust the closes of a cash fund for its payouts, in place, and say whether it is one. Such a fund creeps up
 * and drops on each ex-dividend day. A model would carry the creep on for a year.
 */
function addBackPayouts(bars: Closes, repairs: Repair[]): boolean {
  const recent = logReturns(bars.adj_close.subarray(-CASH_FUND.rows));
  const quiet = recent.filter((move) => Math.abs(move) < CASH_FUND.usualMove);
  if (2 * quiet.length <= recent.length) return false;
  const [creep, returns] = [meanOf(quiet), logReturns(bars.adj_close)];
  const [least, most] = CASH_FUND.drops;
  const payouts = returns.map((move, row) => {
    const beside = Math.max(Math.abs(returns[row - 1] ?? 0), Math.abs(returns[row + 1] ?? 0));
    return -move > Math.max(least, CASH_FUND.overNeighbours * beside) && -move < most ? creep - move : 0;
  });
  const lately = payouts.subarray(-CASH_FUND.rows);
  // The creep must earn about what the drops pay, which a thinly traded share's doesn't.
  if (lately.filter(Boolean).length < CASH_FUND.fewest || 2 * creep < meanOf(lately)) return false;
  for (let row = payouts.length - 1, later = 0; row >= 0; later += payouts[row--])
    bars.adj_close[row] *= Math.exp(-later);
  addRepair(
    repairs,
    "payouts",
    bars.days.filter((_, row) => payouts[row]),
  );
  return true;
}

const meanOf = (values: Float64Array): number => values.reduce((sum, value) => sum + value) / values.length;

/** Each step up in the adjusted close's ratio to the close that is neither rounding nor a split. */
function inGap({ days, close, adj_close: adjusted }: Closes): Dividend[] {
  const levels = withoutSpikes(adjusted.map((value, row) => Math.log(value / close[row])));
  const steps = levels
    .map((level, row) => level - levels[row - 1])
    .map((step) => (Math.abs(step) < GAP.largest ? step : 0));
  // Only rounding makes the ratio fall, and it makes it rise as much.
  const blockOf = (row: number) => Math.floor(row / GAP.block);
  const falls = new Float64Array(blockOf(days.length) + 1);
  steps.forEach((step, row) => (falls[blockOf(row)] = Math.max(falls[blockOf(row)], -step * adjusted[row])));
  const rounding = (row: number) => Math.max(falls[blockOf(row)], falls[blockOf(row) - 1] ?? 0);
  const isPaid = (row: number) =>
    steps[row] > GAP.least && steps[row] * adjusted[row] > GAP.overRounding * rounding(row);
  return rowsWhere(days.length, isPaid).map((row) => ({
    date: isoDate(days[row]),
    amount: Number((-Math.expm1(-steps[row]) * close[row - 1]).toPrecision(DIGITS)),
  }));
}

/** The median of each value and its two neighbours, which keeps a step and drops one row's error. */
const withoutSpikes = (levels: Float64Array): Float64Array =>
  levels.map((level, row) => {
    const [before, after] = [levels[row - 1] ?? level, levels[row + 1] ?? level];
    return Math.max(Math.min(before, after), Math.min(level, Math.max(before, after)));
  });
