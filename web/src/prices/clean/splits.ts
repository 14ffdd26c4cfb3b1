/**
 * Take splits and changes of currency unit out of the adjusted close. The quoted close stays as it is.
 *
 * Undoing a real move narrows the forecast's range, so a jump is undone only on evidence.
 */
import { recentRows, splits as SPLITS } from "@spec/cleaning.json";
import { isoDate, isShare } from "../calendars";
import { messageFor } from "../messages";
import type { ReadOptions } from "../options";
import type { Repair } from "../prices";
import { logReturns, addRepair, type Bars } from "./bars";
import {
  crashEvidence,
  fitsRatio,
  hasBar,
  isSure,
  likeliestSplit,
  measureJump,
  type Jump,
  type Split,
} from "./splitOdds";
import { hasHeavyVolume, isFewTicks, JUMP } from "./usual";

type Choice = ReadOptions["splits"];

/** Each kept row's listed ratio, or 1. A split listed on a day with no price falls on the next row. */
export function listedSplits(raw: Bars, days: Int32Array): Float64Array {
  const ratios = new Float64Array(days.length).fill(1);
  let row = 0;
  raw.split.forEach((ratio, at) => {
    while (days[row] < raw.days[at]) row++;
    if (ratio > 0 && ratio !== 1 && row < days.length) ratios[row] = ratio;
  });
  return ratios;
}

/**
 * Take the splits out of the adjusted close, in place. `adjusted` says that the vendor gave an adjusted
 * close, which is then overruled only on request.
 */
export function undoSplits(
  symbol: string,
  bars: Bars,
  adjusted: boolean,
  choice: Choice = "auto",
  repairs: Repair[],
): void {
  const closes = bars.adj_close;
  const returns = logReturns(closes);
  const canSplit = isShare(symbol, bars.days);
  const ratios = new Float64Array(closes.length).fill(1);
  const [unitChanges, unexplained]: number[][] = [[], []];
  for (let row = 1; row < closes.length; row++) {
    const listed = bars.split[row];
    if (listed !== 1 && matchesListed(measureJump(bars, returns, row), listed, adjusted)) {
      ratios[row] = listed;
      const date = isoDate(bars.days[row]);
      const message = messageFor("listedSplit", { ratio: formatRatio(listed), date });
      repairs.push({ kind: "split", date, message, doubtful: false });
    } else if (Math.abs(returns[row]) > JUMP) {
      const found = canSplit ? judgeJump(bars, returns, ratios, row, adjusted, choice) : undefined;
      if (found && found.kind !== "jump") ratios[row] = found.ratio;
      if (found?.kind === "units") unitChanges.push(bars.days[row]);
      else if (found) repairs.push(found);
      else if (row >= closes.length - recentRows && !hasHeavyVolume(bars, row))
        unexplained.push(bars.days[row]);
    }
  }
  addRepair(repairs, "units", unitChanges);
  addRepair(repairs, "largeMove", unexplained);
  for (let row = closes.length - 1, later = 1; row > 0; row--) closes[row - 1] /= later *= ratios[row];
}

/** Decide whether an unlisted jump is a split. Nothing if it surely isn't. `ratios` has earlier splits. */
function judgeJump(
  bars: Bars,
  returns: Float64Array,
  ratios: Float64Array,
  row: number,
  adjusted: boolean,
  choice: Choice,
): Required<Repair> | undefined {
  if (isFewTicks(bars, row, bars.close[row], bars.close[row - 1])) return;
  const [jump, date] = [measureJump(bars, returns, row), isoDate(bars.days[row])];
  const split = likeliestSplit(jump);
  if (split.odds > 0 && (split.ratio === SPLITS.unit || split.ratio === 1 / SPLITS.unit)) {
    return { kind: "units", date, message: "", doubtful: false, ratio: split.ratio };
  }
  const recent = row >= returns.length - recentRows;
  const sure = isSure(jump, split, recent) && !adjusted;
  // Closes alone never rule a split out, and near the end the user must be able to say so.
  const openQuestion =
    split.odds > (adjusted ? 0 : SPLITS.unlikely) || (recent && !hasBar(jump) && !adjusted);
  if (!openQuestion || isWhipsaw(returns, ratios, row, sure)) return;
  const plausible = fitsRatio(jump, split) && !recent && !adjusted;
  const likely = sure || (plausible && split.odds > crashEvidence(jump, bars, returns, row));
  const undone = choice === "undo" || (choice === "auto" && likely);
  return repairFor(split, date, returns[row], undone, sure && undone);
}

/** Whether a jump takes back one that was kept or, unless sure, is itself taken back or one of many. */
function isWhipsaw(returns: Float64Array, ratios: Float64Array, row: number, sure: boolean): boolean {
  function realMoves(rows: number): Float64Array {
    const start = Math.max(0, row - rows);
    return returns.subarray(start, row).filter((_, at) => ratios[start + at] === 1);
  }
  const isOpposite = (move: number) =>
    Math.abs(move + returns[row]) < SPLITS.oppositeWithin * Math.abs(returns[row]);
  if (realMoves(recentRows).some(isOpposite)) return true;
  const jumps = realMoves(SPLITS.restless.rows).filter((move) => Math.abs(move) > JUMP).length;
  const takenBack = returns.subarray(row + 1, row + recentRows + 1).some(isOpposite);
  return !sure && (jumps >= SPLITS.restless.jumps || takenBack);
}

function repairFor(
  split: Split,
  date: string,
  move: number,
  undone: boolean,
  sure: boolean,
): Required<Repair> {
  const percent = Math.round(100 * Math.expm1(move));
  const values = {
    ratio: formatRatio(split.ratio, split.isRound),
    date,
    move: `${percent < 0 ? "" : "+"}${percent}%`,
  };
  let message = messageFor(sure ? "split" : undone ? "doubtfulSplit" : "jump", values);
  if (undone && !split.isRound) message += ` ${messageFor("unknownRatio", {})}`;
  return { kind: undone ? "split" : "jump", date, message, doubtful: !sure, ratio: split.ratio };
}

/** Whether prices really jump by a listed ratio. Many vendors list splits that they have undone. */
function matchesListed(jump: Jump, ratio: number, adjusted: boolean): boolean {
  const size = Math.abs(Math.log(ratio));
  const least = Math.max(SPLITS.listedMoves * jump.volatility, adjusted ? JUMP : 0);
  return size > least && Math.abs(jump.size + Math.log(ratio)) < size / 2;
}

function formatRatio(ratio: number, isExact = true): string {
  const shares = ratio > 1 ? [ratio, 1] : [1, 1 / ratio];
  if (!isExact) return `roughly ${shares.map(Math.round).join(":")}`;
  return shares.map((count) => Number((shares[0] % 1 === 0.5 ? 2 * count : count).toPrecision(4))).join(":");
}
