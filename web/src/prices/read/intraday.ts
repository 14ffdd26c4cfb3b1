/** Add intraday rows up to daily bars. */
import rules from "@spec/inference.json";
import { count, groupBy } from "../../support/lists";
import { isoDate } from "../calendars";
import type { NumberRole } from "../clean/bars";
import { countRows, repairFor } from "../messages";
import { isKnown } from "./dates";
import { regularSession } from "./regularHours";

export type Numbers = Partial<Record<NumberRole | `other:${string}`, Float64Array>>;

/** Days may end early, as Fridays do for currencies. One that ends before this share of them is not over. */
const EARLY_SHARE = 0.1;

export const closesIn = (numbers: Numbers): Float64Array =>
  numbers.close ?? numbers.adj_close ?? new Float64Array();

/** The rows, oldest first. Those with no date come last. */
export function inOrder(days: Float64Array, times?: Float64Array): Int32Array {
  const moments = days.map((day, row) =>
    isKnown(day) ? 86400 * day + (times?.[row] ?? 0) : Number.MAX_VALUE,
  );
  return new Int32Array(days.length)
    .map((_, row) => row)
    .sort((one, other) => moments[one] - moments[other] || one - other);
}

/** Whether each day has several rows at their own times. Clashes at one time mean several symbols. */
export function isIntraday(days: Float64Array, times: Float64Array, numbers: Numbers): boolean {
  const fewest = Math.max(rules.fewestWithinDays, rules.rowsPerDay * new Set(days).size);
  if (days.length < fewest) return false;
  const [rows, closes] = [inOrder(days, times), closesIn(numbers)];
  const repeats = (row: number, at: number) =>
    days[row] === days[rows[at - 1]] && times[row] === times[rows[at - 1]];
  const clashes = count(
    rows,
    (row, at) => repeats(row, at) && Math.abs(closes[row] - closes[rows[at - 1]]) > 0,
  );
  return days.length - count(rows, repeats) >= fewest && clashes <= rules.repeatedShare * days.length;
}

/** Add up each day's regular session. Of rows at one time the last counts, if it has a close. */
export function toDailyBars(
  days: Float64Array,
  times: Float64Array,
  numbers: Numbers,
  symbol: string,
  exchange?: string,
) {
  const closes = closesIn(numbers);
  const priced = inOrder(days, times)
    .filter((row) => isKnown(closes[row]))
    .filter((row, at, all) => days[row] !== days[all[at + 1]] || times[row] !== times[all[at + 1]]);
  if (!priced.length) return { days, numbers, repairs: [] };
  const everyHour = [...groupBy(priced, (row) => days[row]).values()];
  const byDay = regularSession(everyHour, { days, times, volumes: numbers.volume }, symbol, exchange);
  const inside = byDay.reduce((sum, own) => sum + own.length, 0);
  const repairs = [repairFor("addedUp", { rows: countRows(inside) })];
  const outside = priced.length - inside;
  if (outside) repairs.push(repairFor("extendedHours", { rows: countRows(outside) }));
  const endings = Float64Array.from(byDay, (own) => times[own[own.length - 1]]);
  const earlier = endings.slice(0, -1).sort();
  if (endings[earlier.length] < earlier[Math.floor(EARLY_SHARE * earlier.length)]) {
    repairs.push({ ...repairFor("endsEarly", {}, isoDate(days[byDay[earlier.length][0]])), doubtful: true });
    byDay.pop();
  }
  const daily = Object.entries(numbers).map(([role, all]) => {
    const valuesIn = (own: number[]) => own.map((row) => all?.[row] ?? NaN);
    return [role, Float64Array.from(byDay, (own) => forTheDay(role, valuesIn(own)))];
  });
  return {
    days: Float64Array.from(byDay, ([row]) => days[row]),
    numbers: Object.fromEntries(daily) as Numbers,
    repairs,
  };
}

function forTheDay(role: string, values: number[]): number {
  if (role === "open") return values[0];
  const given = values.filter(isKnown);
  if (!given.length) return NaN;
  if (role === "volume") return given.reduce((sum, value) => sum + value);
  if (role === "low") return given.reduce((least, value) => Math.min(least, value));
  if (role === "high" || role === "split") return given.reduce((most, value) => Math.max(most, value));
  return values[values.length - 1];
}
