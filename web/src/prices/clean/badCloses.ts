/** Leave out the rows whose close is the odd one out. No forecast then starts from one, or is scored on it. */
import {
  badCloses as BAD,
  farOutsideRange,
  misplacedPoint,
  recentRows,
  rounding,
  splits,
} from "@spec/cleaning.json";
import type { Repair } from "../prices";
import { logReturns, pick, addRepair, rowsWhere, without, type Bars } from "./bars";
import { hasHeavyVolume, isFewTicks, JUMP, recentVolatility } from "./usual";
import { isOutside } from "./values";

export function withoutBadCloses(given: Bars, repairs: Repair[]): Bars {
  const count = given.days.length;
  if (count < BAD.minRows) return given;
  const atOdds = rowsWhere(
    count,
    (row) => isAtOddsWithOwnBar(given, row) || (row === count - 1 && isInAnotherUnit(given, row)),
  );
  addRepair(repairs, "badClose", pick(given.days, atOdds));
  const bars = without(given, atOdds);

  const returns = logReturns(bars.close);
  const spikes: number[] = [];
  const jumps = (row: number) => Math.abs(returns[row]) > JUMP && spikes.at(-1) !== row - 1;
  returns.forEach((_, row) => jumps(row) && isSpike(bars, returns, row) && spikes.push(row));
  addRepair(repairs, "spike", pick(bars.days, spikes));
  const last = returns.length - 1;
  if (jumps(last) && isCutShort(bars, last)) {
    spikes.push(last);
    addRepair(repairs, "cutShort", [bars.days[last]], { close: bars.close[last] });
  }
  return without(bars, spikes);
}

/** Whether a close is far outside its day's range, where it is the range that follows on from a sound bar. */
function isAtOddsWithOwnBar(bars: Bars, row: number): boolean {
  const { high, low, close } = bars;
  if (!isOutside(bars, row, close[row], farOutsideRange)) return false;
  const nearby = row ? Array.from({ length: BAD.soundWithin }, (_, back) => row - 1 - back) : [1];
  const sound = nearby.find((at) => high[at] >= low[at] && !isOutside(bars, at, close[at], rounding));
  if (sound === undefined) return false;
  const off = (price: number) => Math.abs(Math.log(price / close[sound]));
  // A range of no width is often the last close carried on, which says little against a new close.
  return off(close[row]) > Math.max(off(Math.sqrt(high[row] * low[row])), high[row] > low[row] ? 0 : JUMP);
}

/**
 * Whether a close goes between pounds and pence, against its adjusted close or all by itself. A lone close
 * is left out if it rises further than any does in a day. A fall could be real.
 */
function isInAnotherUnit({ high, close, adj_close: adjusted, split }: Bars, row: number): boolean {
  const move = Math.log(close[row] / close[row - 1]);
  const steady = adjusted[row] > 0 && Math.abs(Math.log(adjusted[row] / adjusted[row - 1])) < JUMP;
  const alone = move > Math.log(splits.sureRise) && Number.isNaN(high[row]);
  return ((isUnit(move) && steady) || alone) && !(split[row] > 0);
}

/** Whether a jump is one bad close. The other prices ignore it, and no rush of trading bears it out. */
function isSpike(bars: Bars, returns: Float64Array, row: number): boolean {
  if (!isTakenBack(bars, returns, row) && !slipsFromOpen(bars, row)) return false;
  if (isUnit(returns[row])) return !isUnit(returns[row - 1]);
  const nearby = returns.subarray(Math.max(0, row - recentRows), row + recentRows);
  return !(
    nearby.filter((move) => Math.abs(move) > JUMP).length > BAD.mostJumps ||
    hasHeavyVolume(bars, row) ||
    isFewTicks(bars, row, bars.close[row], bars.close[row - 1])
  );
}

/** Whether the next bar, all day, is where it would be had this close never been. */
function isTakenBack({ high, low, close }: Bars, returns: Float64Array, row: number): boolean {
  const [size, usual] = [returns[row], recentVolatility(returns, row)];
  const reached = Math.log((size > 0 ? high : low)[row + 1] / close[row - 1]) / size;
  const left = Math.abs(size + returns[row + 1]);
  const slack = Math.min(BAD.backWithinMoves * usual, BAD.backWithinShare * Math.abs(size));
  return Math.abs(size) > BAD.leastMoves * usual && left < slack && !(reached > 0.5);
}

/** Whether a day that opens as usual closes with its decimal point moved, and drags its range along. */
function slipsFromOpen({ open, close }: Bars, row: number): boolean {
  const [night, day] = [Math.log(open[row] / close[row - 1]), Math.log(close[row] / open[row])];
  return Math.abs(night) < JUMP && (day > Math.log(misplacedPoint) || isUnit(day));
}

/** Whether a close, with no range to bear it out, is just the first digits of a likely one. */
function isCutShort({ high, close }: Bars, row: number): boolean {
  const [before, last, slack] = [close[row - 1], close[row], 1 + BAD.cutWithin];
  const lostDigits = Math.floor(Math.log10((before * slack) / last));
  const earlier = close.subarray(Math.max(0, row - recentRows), row);
  // Among whole numbers, one that lacks a single digit could as well be a crash.
  const fewest = 2 * earlier.filter((price) => price % 1).length > earlier.length ? 1 : 2;
  const fits = last % 1 === 0 && lostDigits >= fewest && (last + 1) * 10 ** lostDigits * slack >= before;
  return fits && Number.isNaN(high[row]);
}

const isUnit = (move: number): boolean => Math.abs(Math.abs(move) - Math.log(splits.unit)) < BAD.unitWithin;
