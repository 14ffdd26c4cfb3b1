/**
 * Weigh whether one day's jump is a split or a real move.
 *
 * A split opens very near a round ratio of the last close, on a day of ordinary range, with volume scaled
 * by that ratio. A crash opens anywhere, swings widely, trades many times its usual volume, and is followed
 * by volatile days.
 */
import { recentRows, splits as SPLITS, usual as USUAL } from "@spec/cleaning.json";
import { isoDate } from "../calendars";
import type { Bars } from "./bars";
import { againstUsual, JUMP, rangeAgainstUsual, recentVolatility } from "./usual";

const ROUND_RATIOS = [...SPLITS.forward, ...SPLITS.reverse.map(([ratio, share]) => [1 / ratio, share])];

export interface Jump {
  /** The last close over the open, or over the close where the open is unknown. */
  ratio: number;
  /** That move in log price. */
  size: number;
  atOpen: boolean;
  volatility: number;
  /** Like `volume`, the log of the day's over the usual; NaN where unknown. */
  range: number;
  volume: number;
  /** As `volume`, over the rows from the jump on. */
  volumeSince: number;
  /** The day's own log range. */
  logRange: number;
}

export interface Split {
  /** New shares for each old one. */
  ratio: number;
  /** If not, no usual ratio fits. The whole jump is then the ratio, and the real move is unknown. */
  isRound: boolean;
  /** The log odds of a split against a real move. */
  odds: number;
}

export function measureJump(bars: Bars, returns: Float64Array, row: number): Jump {
  const { open, high, low, close, volume } = bars;
  // Some vendors fill an unknown open with the close, and then nothing is known of the morning.
  const atOpen = open[row] > 0 && ![open, high, low].every((column) => column[row] === close[row]);
  const ratio = (bars.adj_close[row - 1] / bars.adj_close[row]) * (atOpen ? close[row] / open[row] : 1);
  return {
    ratio,
    size: -Math.log(ratio),
    atOpen,
    volatility: recentVolatility(returns, row),
    range: rangeAgainstUsual(bars, row),
    volume: againstUsual(volume, row),
    volumeSince: againstUsual(volume, row, recentRows),
    logRange: Math.log(high[row] / low[row]),
  };
}

export const hasBar = (jump: Jump): boolean => jump.atOpen && !Number.isNaN(jump.range);

export function likeliestSplit(jump: Jump): Split {
  const when = jump.atOpen ? "atOpen" : "atClose";
  const { miss, realJumps, range, volume } = SPLITS;
  const scale = miss[when] * jump.volatility;
  const [least, density] = SPLITS.otherRatios[jump.size > 0 ? "reverse" : "forward"];
  const candidates = ROUND_RATIOS.map(([ratio, share]) => [
    ratio,
    share * student(jump.size + Math.log(ratio), 0, scale, miss.tails),
  ]);
  candidates.push([jump.ratio, Math.abs(jump.size) > Math.log(least) ? density : 0]);
  const surplus = jump.volume - volume.withRange * (jump.range || 0); // a wide day trades more, split or not
  const split = candidates.map(([ratio, fit]) => {
    const inMoney = volume.countedInMoney * evidence(surplus, volume.split);
    const inShares = (1 - volume.countedInMoney) * evidence(surplus - Math.log(ratio), volume.split);
    return SPLITS.perDay * fit * evidence(jump.range, range.split) * (inMoney + inShares);
  });
  const logOfRange = Number.isNaN(jump.range) ? NaN : Math.log(jump.logRange);
  const rare = realJumps[when] / Math.max(Math.abs(jump.size), JUMP) ** realJumps.power;
  const ordinary = student(jump.size, 0, scale, realJumps.ordinaryTails);
  const real = (rare + ordinary) * evidence(logOfRange, range.real) * evidence(jump.volume, volume.real);
  const best = split.indexOf(Math.max(...split));
  const odds = Math.log(split.reduce((sum, chance) => sum + chance) / real);
  return { ratio: candidates[best][0], isRound: best < ROUND_RATIOS.length, odds };
}

/**
 * Whether a whole bar shows the split, or the price rose further than any does in a day. A recent jump sets
 * the range, so there the volume must also have moved most of the way with the ratio.
 */
export function isSure(jump: Jump, split: Split, recent: boolean): boolean {
  const scaled = jump.volumeSince / Math.log(split.ratio) > SPLITS.volume.recentShare;
  const moreShares = jump.volume > Math.log(split.ratio) - SPLITS.volume.shortfall && (scaled || !recent);
  const shown = hasBar(jump) && moreShares && split.odds > SPLITS.sure && fitsRatio(jump, split);
  return shown || jump.size > Math.log(SPLITS.sureRise);
}

/**
 * Whether a jump is near enough to a split's ratio to be undone. Crashes come in every size, so the less
 * else there is to go by, the closer a round ratio must fit.
 */
export function fitsRatio(jump: Jump, split: Split): boolean {
  if (jump.size > (hasBar(jump) ? 0 : Math.log(SPLITS.likelyRise))) return true;
  const { within } = SPLITS;
  const common = split.isRound && !SPLITS.rareRatios.includes(split.ratio);
  if (!hasBar(jump)) return common && fits(jump, split, within.close);
  if (jump.volume >= Math.log(split.ratio) / 2) return fits(jump, split, within.moreShares);
  return split.isRound && fits(jump, split, common ? within.open : within.openRareRatio);
}

/**
 * The log odds that the days around a fall add for a crash. It needs the 20 rows that follow.
 *
 * The terms are the volatility afterwards, a slide in the days before, and a day on which the S&P 500 fell
 * over 5%. A rise gets none, since reverse splits come in just such bad times.
 */
export function crashEvidence(jump: Jump, bars: Bars, returns: Float64Array, row: number): number {
  if (jump.size > 0) return 0;
  const { crash } = SPLITS;
  const [rowsBefore, fallWeight] = crash.fallBefore;
  const fall = returns.subarray(Math.max(1, row - rowsBefore), row).reduce((sum, move) => sum - move, 0);
  let odds = fallWeight * Math.max(fall, 0);
  if (crash.marketFalls.includes(isoDate(bars.days[row]))) odds += crash.marketFall;
  for (const [rows, weight] of crash.volatilityAfter) {
    const moves = returns.subarray(row + 1, row + 1 + rows).map((move) => Math.min(Math.abs(move), JUMP));
    const volatility = Math.max(Math.hypot(...moves) / Math.sqrt(rows), USUAL.leastMove);
    odds += weight * Math.log(volatility / crash.ordinaryVolatility);
  }
  // A bar's range and volume have already told part of the same story.
  return odds * (hasBar(jump) ? crash.shareWithBar : 1);
}

/** Whether what the split leaves of the jump is within so many usual moves, and within a fixed size. */
const fits = (jump: Jump, split: Split, [moves, size]: number[]): boolean =>
  Math.abs(jump.size + Math.log(split.ratio)) < Math.min(moves * jump.volatility, size);

/** What is unknown favours neither side. */
const evidence = (value: number, [centre, scale]: number[]): number =>
  Number.isNaN(value) ? 1 : student(value, centre, scale, SPLITS.evidenceTails);

/** Student's t density. Its constant barely changes with the tails, so one stands for all. */
const student = (value: number, centre: number, scale: number, tails: number): number =>
  (0.38 / scale) * (1 + ((value - centre) / scale) ** 2 / tails) ** (-(tails + 1) / 2);
