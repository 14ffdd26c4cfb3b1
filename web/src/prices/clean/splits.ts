/** Take splits and changes of currency unit out of the adjusted close. The quoted close stays as it is. */
import { splits as SPLITS } from "@spec/cleaning.json";
import { isoDate } from "../calendars";
import { say } from "../messages";
import type { Repair } from "../prices";
import type { ReadOptions } from "../options";
import { report, type Bars } from "./bars";
import { likeliestSplit, measureJump, type Jump } from "./splitOdds";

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

/** `adjusted` says that the vendor gave an adjusted close, which is then overruled only on request. */
export function undoSplits(
  bars: Bars,
  adjusted: boolean,
  choice: ReadOptions["splits"] = "auto",
  repairs: Repair[],
): void {
  const closes = bars.adj_close;
  const returns = closes.map((close, row) => (row ? Math.log(close) - Math.log(closes[row - 1]) : 0));
  const ratios = new Float64Array(closes.length).fill(1);
  const unitChanges: number[] = [];
  for (let row = 1; row < closes.length; row++) {
    const large = Math.abs(returns[row]) > SPLITS.smallestJump;
    const listed = bars.split[row];
    if (!large && listed === 1) continue;
    const jump = measureJump(bars, returns, row);
    const date = isoDate(bars.days[row]);
    if (bearsOut(jump, listed, adjusted)) {
      ratios[row] = listed;
      const message = say("listedSplit", { ratio: written(listed), date });
      repairs.push({ kind: "split", date, message, doubtful: false });
      continue;
    }
    const { ratio, odds } = likeliestSplit(jump);
    if (!large || odds < (adjusted ? 0 : SPLITS.unlikely)) continue;
    if (odds > 0 && (ratio === SPLITS.unit || ratio === 1 / SPLITS.unit)) {
      ratios[row] = ratio;
      unitChanges.push(bars.days[row]);
      continue;
    }
    const undone = choice === "undo" || (choice === "auto" && odds > 0 && !adjusted);
    const fullBar = jump.atOpen && !Number.isNaN(jump.range + jump.volume);
    const sure = undone && fullBar && odds > SPLITS.sure && !adjusted;
    const percent = Math.round(100 * Math.expm1(returns[row]));
    const move = `${percent < 0 ? "" : "+"}${percent}%`;
    const message = say(sure ? "split" : undone ? "doubtfulSplit" : "jump", {
      ratio: written(ratio),
      date,
      move,
    });
    repairs.push({ kind: undone ? "split" : "jump", date, message, doubtful: !sure, ratio });
    if (undone) ratios[row] = ratio;
  }
  report(repairs, "units", unitChanges);
  for (let row = closes.length - 1, later = 1; row > 0; row--) closes[row - 1] /= later *= ratios[row];
}

/** Whether prices really jump by a listed ratio. Many vendors list splits that they have undone. */
function bearsOut(jump: Jump, ratio: number, adjusted: boolean): boolean {
  const size = Math.abs(Math.log(ratio));
  const least = Math.max(SPLITS.listedMoves * jump.usualMove, adjusted ? SPLITS.smallestJump : 0);
  return size > least && Math.abs(jump.size + Math.log(ratio)) < size / 2;
}

function written(ratio: number): string {
  const shares = ratio > 1 ? [ratio, 1] : [1, 1 / ratio];
  return shares.map((count) => Number((shares[0] % 1 === 0.5 ? 2 * count : count).toPrecision(4))).join(":");
}
