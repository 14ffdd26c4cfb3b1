/** Infer what columns hold from their numbers, where the headers don't say. */
import rules from "@spec/inference.json";
import { count, leastBy, pairsOf } from "../../support/lists";
import { markVotes, toNumber } from "./numbers";
import type { AnyRole } from "./vocabulary";
import { sum } from "../../support/matrices";
import { median } from "../../support/sorted";

export type Columns = Map<AnyRole, number>;
/** By position, the logs of a column's first values, oldest first. NaN for what is not above zero. */
export type Logs = Map<number, Float64Array>;
type Column = [position: number, logs: Float64Array];
export const BAR = ["open", "high", "low", "close"] as const;

const known = (values: Float64Array) => values.filter(Number.isFinite);
const knownMedian = (values: Float64Array) => median(known(values));
const minus = (one: Float64Array, other: Float64Array) => one.map((value, row) => value - other[row]);
/** How far each row of one column lies from the row before it in another. */
const steps = (later: Float64Array, earlier: Float64Array) => minus(later.subarray(1), earlier).map(Math.abs);
const usualStep = (values: Float64Array) => knownMedian(steps(known(values), known(values)));
const meanStep = (values: Float64Array) =>
  sum(steps(known(values), known(values))) / Math.max(1, known(values).length - 1);
const positionsOf = (roles: Partial<Record<AnyRole, Column>>): Columns =>
  new Map(Object.entries(roles).map(([role, [position]]) => [role as AnyRole, position]));

/** Take the logs of the columns that are mostly above zero, but not of one that counts the rows. */
export function logsOf(texts: [column: number, cells: string[]][]): Logs {
  const votes = texts.map(([, cells]) => markVotes(cells).votes);
  const total = votes.reduce((all, own) => all + own, 0);
  const logs: Logs = new Map();
  texts.forEach(([column, cells], at) => {
    const numbers = Float64Array.from(cells, (text) => toNumber(text, (votes[at] || total) < 0 ? "," : "."));
    const countsRows = numbers.length > 3 && steps(numbers, numbers).every((step) => step === 1);
    const [above, below] = [1, -1].map((sign) => count(numbers, (number) => sign * number > 0));
    if (above > rules.positiveToNegative * below && !countsRows) {
      logs.set(
        column,
        numbers.map((number) => (number > 0 ? Math.log(number) : NaN)),
      );
    }
  });
  return logs;
}

/** Find a bar's columns: the high and low hold the others, and the open is near the last close. */
export function barIn(logs: Logs, close?: number): Columns | undefined {
  const columns = [...logs].slice(0, rules.mostColumns);
  const pairs = pairsOf(columns).flatMap(([high, low]) => {
    const ranges = known(minus(high[1], low[1]));
    const width = sum(ranges) / ranges.length;
    const holds = count(ranges, (range) => range >= 0) / ranges.length >= rules.held;
    // A bid and an ask lie far closer together than a day's move.
    return holds && width > usualStep(high[1]) / 2 && width < rules.widestDay ? [{ high, low, width }] : [];
  });
  const withoutOpen: Columns[] = [];
  while (pairs.length) {
    // Of pairs that are about as narrow, such as quoted and adjusted ones, the first is taken.
    const narrow = rules.alikeWidths * Math.min(...pairs.map((pair) => pair.width));
    const [{ high, low, width }] = pairs.splice(
      pairs.findIndex((pair) => pair.width <= narrow),
      1,
    );
    const others = columns.filter((one) => one !== high && one !== low);
    const held = ([, values]: Column) => shareHeld(values, high[1], low[1]);
    const inside = others
      .filter((one) => held(one) >= (repeatsADayLater(one, others) ? rules.alwaysHeld : rules.held))
      .sort((one, other) => held(other) - held(one));
    const ends = inside.length > 1 && openAndClose(inside, width, close);
    if (ends) return positionsOf({ high, low, ...ends });
    const middle = high[1].map((value, row) => (value + low[1][row]) / 2);
    const isNarrow = width < rules.widestInSteps * meanStep(high[1]);
    if (inside.length === 1 && isNarrow && leads(inside[0][1], middle)) {
      withoutOpen.push(positionsOf({ high, low, close: inside[0] }));
    }
  }
  // Among many securities, one may lie between two others by chance.
  const isClear = withoutOpen.length === 1 && pricesIn(new Map(columns)).length < BAR.length;
  return isClear ? withoutOpen[0] : undefined;
}

/** Find four neighbours that fit open, high, low and close, where rows are too few or flat to tell. */
export function barInUsualOrder(logs: Logs): Columns | undefined {
  const columns = [...logs];
  for (let start = 0; start + BAR.length <= columns.length; start++) {
    const [open, high, low, close] = columns.slice(start);
    const favour = sum(gainsOf(steps(open[1], close[1]), steps(close[1], open[1])));
    const isNarrow = knownMedian(minus(high[1], low[1])) < rules.widestDay;
    if (isNarrow && favour >= 0 && couldBeBars([open[1], high[1], low[1], close[1]]))
      return positionsOf({ open, high, low, close });
  }
}

/** Whether the high and low hold the open and close, and the closes lie no nearer the open before. */
export function couldBeBars([open, high, low, close]: Float64Array[]): boolean {
  const held = Math.min(shareHeld(open, high, low), shareHeld(close, high, low));
  const nearer = known(minus(steps(close, open), steps(open, close)).map(Math.sign));
  return held >= rules.held && sum(nearer) >= -rules.contraryShare * nearer.length;
}

/**
 * Find the column of volumes. It is on another scale, and swings far more. Turnover is the volume times the
 * price.
 */
export function volumeIn(logs: Logs, bar: Columns): number | undefined {
  const [, high, low, close] = BAR.map((role) => logs.get(bar.get(role) ?? -1) as Float64Array);
  const [dayRange, last] = [minus(high, low).map(Math.log), Math.max(...bar.values())];
  const swinging = [...logs]
    .sort(([one], [other]) => Number(one < last) - Number(other < last))
    .filter(([, values]) => usualStep(values) > rules.largestUsualMove)
    .filter(([, values]) => !(usualStep(minus(values, dayRange)) < rules.steadyStep));
  // The unit may be lots of 100 shares or sums in thousands, so only the ratio's steadiness counts.
  const miss = (volume: Column, money: Column) => usualStep(minus(minus(money[1], volume[1]), close));
  const traded = pairsOf(swinging).find(
    ([volume, money]) => miss(volume, money) < Math.min(rules.steadyStep, miss(money, volume)),
  );
  return (traded ?? swinging).at(0)?.[0];
}

/** The columns that move as a price does. None if many of them may be one security's, as bid and ask are. */
export function pricesIn(logs: Logs): number[] {
  const prices = [...logs].filter(([, values]) => {
    const given = known(values);
    const moves = given.some((value) => value !== given[0]);
    return given.length >= rules.fewestRows && moves && usualStep(values) <= rules.largestUsualMove;
  });
  const areAlike = ([[, one], [, other]]: Column[]) =>
    knownMedian(minus(one, other).map(Math.abs)) < rules.sameLevel ||
    usualStep(minus(one, other)) < usualStep(one) / 4;
  const pairs = pairsOf(prices.slice(0, rules.mostColumns));
  return count(pairs, areAlike) > rules.alikeShare * pairs.length ? [] : prices.map(([column]) => column);
}

/**
 * Whether a column repeats another a day later. A previous close does, and so does the open of what never
 * stops trading.
 */
const repeatsADayLater = ([, values]: Column, columns: Column[]): boolean =>
  columns.some(
    ([, other]) => count(steps(values, other), (step) => step === 0) > rules.held * (values.length - 1),
  );

/** Tell the open from the close. Of closes that hardly differ, such as last and bid, the first wins. */
function openAndClose(inside: Column[], width: number, knownClose?: number) {
  const gaps = (open: Column, close: Column) => steps(open[1], close[1]);
  const [open, nearest] = leastBy(pairsOf(inside), (pair) => {
    const given = known(gaps(...pair));
    return sum(given) / Math.max(1, given.length);
  });
  const closes = inside.filter((column) => column !== open);
  const alike = closes.filter(
    ([, values]) => knownMedian(minus(values, nearest[1]).map(Math.abs)) <= rules.sameClose * width,
  );
  const close = alike.find(([column]) => column === knownClose) ?? alike[0];
  const rivals = closes
    .filter((other) => !alike.includes(other) && close[0] !== knownClose)
    .map((other) => gaps(open, other));
  // Series that merely lie between others, as yields do, are each nearest to their own past.
  rivals.push(gaps(close, open), gaps(open, open));
  return rivals.every((rival) => isSmaller(gaps(open, close), rival)) ? { open, close } : undefined;
}

/**
 * Whether a column runs ahead of the day's range. A close is nearer the next day's range than the last day's.
 */
const leads = (values: Float64Array, middle: Float64Array): boolean =>
  isSmaller(steps(middle, values), steps(values, middle));

/** How much smaller one is in each row, but for rounding. */
const gainsOf = (one: Float64Array, other: Float64Array) =>
  known(minus(other, one).map((gain) => Math.round(gain * 1e12) / 1e12));

/** Whether one column is smaller row by row, by more than chance would make it. */
function isSmaller(one: Float64Array, other: Float64Array): boolean {
  const gains = gainsOf(one, other);
  return sum(gains) > rules.standardErrors * Math.sqrt(sum(gains.map((gain) => gain ** 2)));
}

function shareHeld(values: Float64Array, high: Float64Array, low: Float64Array): number {
  const given = count(values, (value, row) => Number.isFinite(value + high[row] + low[row]));
  return count(values, (value, row) => value <= high[row] && value >= low[row]) / Math.max(1, given);
}
