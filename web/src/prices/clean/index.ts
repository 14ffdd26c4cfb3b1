/**
 * Clean raw rows into `Prices`. The twin of backend/tickercast/prices/clean.
 *
 * Later rows can show that a row was bad, or that a jump was no split. Neither tells a model of a later price.
 */
import rules from "@spec/cleaning.json";
import { calendarOf, dayNumber, isoDate } from "../calendars";
import { refusal } from "../messages";
import type { ExtraSeries, Prices, Repair } from "../prices";
import type { ReadOptions } from "../options";
import { recognise } from "../recognising";
import type { Security } from "../security";
import { settleAdjusted } from "./adjusted";
import { withoutBadCloses } from "./badCloses";
import { NUMBER_ROLES, pick, rowsWhere, take, type Bars, type NumberRole } from "./bars";
import { isMarkedUnknown, settleDividends } from "./dividends";
import { realignEarlyCloses } from "./earlyCloses";
import { noticeGaps, noticePartDay, noticeStandstills } from "./notices";
import { keepOneADay, keepPast, keepPriced, requireDaily } from "./rows";
import { listedSplits, undoSplits } from "./splits";
import { repairImpossible, repairRanges } from "./values";

/** In any order. `split` is new shares for each old one. */
export type RawRows = { days: ArrayLike<number> } & Partial<Record<NumberRole, ArrayLike<number>>>;
type About = Partial<Security> & { source?: string };

export function clean(symbol: string, rows: RawRows, options: ReadOptions = {}, about: About = {}): Prices {
  const repairs: Repair[] = [];
  const raw = keepPast(symbol, inOrder(symbol, rows, options), repairs);
  let bars = keepOneADay(symbol, keepPriced(symbol, raw, repairs), repairs);
  requireDaily(symbol, bars.days);
  repairImpossible(bars, repairs);
  bars = withoutBadCloses(bars, repairs);
  repairRanges(bars, repairs);
  bars = realignEarlyCloses(bars, raw, repairs);
  const adjusted = settleAdjusted(bars, repairs);
  bars.split = listedSplits(raw, bars.days);
  undoSplits(symbol, bars, adjusted, options.splits, repairs);
  noticeGaps(bars, repairs);
  noticeStandstills(bars, repairs);
  noticePartDay(bars, repairs);
  const security = recognise(symbol, bars.days, about);
  const hasBoth = adjusted && Array.from(rows.close ?? []).some(Boolean) && !isMarkedUnknown(rows, bars);
  security.dividends = settleDividends(bars, hasBoth, security, repairs);
  const { days, open, high, low, close, adj_close: adjClose, volume } = bars;
  return {
    symbol,
    security,
    source: about.source ?? "",
    repairs,
    days,
    open,
    high,
    low,
    close,
    adjClose,
    volume,
  };
}

/** Clean an index, a rate or a score, which may be negative or monthly and has no splits. */
export function cleanSeries(name: string, rows: RawRows, options: ReadOptions = {}): ExtraSeries {
  const raw = inOrder(name, rows, options);
  const known = rowsWhere(raw.days.length, (row) => !Number.isNaN(raw.close[row]));
  if (!known.length) throw refusal("noPrices", { symbol: name });
  const { days, close, adj_close: adjusted, volume } = keepOneADay(name, take(raw, known), []);
  return {
    name,
    calendar: calendarOf(name, days),
    days,
    value: adjusted.includes(NaN) ? close : adjusted,
    volume,
  };
}

/** Sort the rows by date, and cut them at `asOf` before anything else is looked at. */
function inOrder(symbol: string, rows: RawRows, { asOf }: ReadOptions): Bars {
  const { days } = rows;
  const sorted = rowsWhere(days.length, () => true).sort((one, other) => days[one] - days[other]);
  const last = asOf ? dayNumber(asOf) : Infinity;
  if (asOf && days[sorted[0]] > last) {
    throw refusal("noneBefore", { symbol, date: isoDate(last), first: isoDate(days[sorted[0]]) });
  }
  const order = sorted.filter((row) => days[row] <= last);
  const columns = NUMBER_ROLES.map((role) => {
    const given = rows[role];
    return [role, given ? pick(given, order).map(usable) : new Float64Array(order.length).fill(NaN)];
  });
  const bars = { days: new Int32Array(pick(days, order)), ...Object.fromEntries(columns) } as Bars;
  if (bars.close.every(Number.isNaN)) bars.close.set(bars.adj_close);
  return bars;
}

/** Infinity is unknown, and so is any size that no market has seen, which would overflow later. */
const usable = (value: number): number =>
  value === 0 || (Math.abs(value) >= rules.sizes[0] && Math.abs(value) <= rules.sizes[1]) ? value : NaN;
