/**
 * Split or real move? Weigh one day's jump, from its own bar and the bars before it.
 *
 * A split opens very near a round ratio of the last close, on a day of ordinary range, with volume scaled
 * by that ratio. A crash opens anywhere, swings widely and trades many times its usual volume.
 */
import { splits as SPLITS } from "@spec/cleaning.json";
import type { Bars } from "./bars";

const CANDIDATES = [...SPLITS.forward, ...SPLITS.reverse.map(([ratio, share]) => [1 / ratio, share])];

export interface Jump {
  /** The log move from the last close to the open, or to the close where the open is unknown. */
  size: number;
  atOpen: boolean;
  usualMove: number;
  /** Like `volume`, the log of the day's over the usual; NaN where unknown. */
  range: number;
  volume: number;
  /** The day's own log range. */
  swing: number;
}

export function measureJump(
  { open, high, low, close, volume }: Bars,
  returns: Float64Array,
  row: number,
): Jump {
  const start = Math.max(0, row - SPLITS.window);
  const moves = returns
    .subarray(Math.max(1, start), row)
    .filter((move) => Math.abs(move) < SPLITS.smallestJump);
  const squares = moves.reduce((sum, move) => sum + move ** 2, 0);
  const usual = moves.length >= 5 ? Math.sqrt(squares / moves.length) : SPLITS.usualMove.unknown;
  // Some vendors fill an unknown open with the close, and then nothing is known of the morning.
  const atOpen = open[row] > 0 && ![open, high, low].every((column) => column[row] === close[row]);
  const swings = high.subarray(start, row + 1).map((top, at) => Math.log(top / low[start + at]));
  return {
    size: returns[row] + (atOpen ? Math.log(open[row] / close[row]) : 0),
    atOpen,
    usualMove: Math.max(usual, SPLITS.usualMove.least),
    range: againstUsual(swings),
    swing: swings[swings.length - 1],
    volume: againstUsual(volume.subarray(start, row + 1)),
  };
}

/** The best ratio (new shares for each old one), and the log odds of a split against a real move. */
export function likeliestSplit(jump: Jump): { ratio: number; odds: number } {
  const when = jump.atOpen ? "atOpen" : "atClose";
  const { miss, realJumps, range, volume } = SPLITS;
  const scale = miss[when] * jump.usualMove;
  const swing = Number.isNaN(jump.range) ? NaN : Math.log(jump.swing);
  const surplus = jump.volume - volume.withRange * (jump.range || 0); // a wide day trades more, split or not
  const split = CANDIDATES.map(([ratio, share]) => {
    const inMoney = volume.countedInMoney * evidence(surplus, volume.split);
    const inShares = (1 - volume.countedInMoney) * evidence(surplus - Math.log(ratio), volume.split);
    const fit = student(jump.size + Math.log(ratio), 0, scale, miss.tails);
    return SPLITS.perDay * share * fit * evidence(jump.range, range.split) * (inMoney + inShares);
  });
  const rare = realJumps[when] / Math.max(Math.abs(jump.size), SPLITS.smallestJump) ** realJumps.power;
  const ordinary = student(jump.size, 0, scale, realJumps.ordinaryTails);
  const real = (rare + ordinary) * evidence(swing, range.real) * evidence(jump.volume, volume.real);
  const [ratio] = CANDIDATES[split.indexOf(Math.max(...split))];
  return { ratio, odds: Math.log(split.reduce((sum, chance) => sum + chance) / real) };
}

/** The log of the last value over the median of those before it. */
function againstUsual(values: Float64Array): number {
  const earlier = values
    .subarray(0, -1)
    .filter((value) => value > 0)
    .sort();
  const median = (earlier[(earlier.length - 1) >> 1] + earlier[earlier.length >> 1]) / 2;
  const last = values[values.length - 1];
  return earlier.length >= 3 && last > 0 ? Math.log(last / median) : NaN;
}

/** What is unknown favours neither side. */
const evidence = (value: number, [centre, scale]: number[]): number =>
  Number.isNaN(value) ? 1 : student(value, centre, scale, SPLITS.evidenceTails);

/** Student's t density. Its constant barely changes with the tails, so one stands for all. */
const student = (value: number, centre: number, scale: number, tails: number): number =>
  (0.38 / scale) * (1 + ((value - centre) / scale) ** 2 / tails) ** (-(tails + 1) / 2);
