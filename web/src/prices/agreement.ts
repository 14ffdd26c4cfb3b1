/**
 * Test whether two runs of closes are of one security, and find the factors that put them on one scale. The
 * twin of prices/agreement.py. A split or a dividend changes the ratio of two histories on a few days.
 * Another security changes it daily, however alike the two may move.
 */
import rules from "@spec/joining.json";
import { isoDate } from "./calendars";
import { filledIn, type Values } from "./messages";
import { ReadError } from "./options";
import type { Prices } from "./prices";
import type { Security } from "./security";
import { currencyOf } from "./units";
import { median } from "../support/sorted";

/** Where two histories don't clearly agree: refuse, or join them at a `split`, or `as-is`. */
export type Join = "ask" | "split" | "as-is";
type Closes = Pick<Prices, "days" | "close" | "volume">;
type Rows = Pick<Prices, "days" | "close">;

/** How the other history fits the leader, which is the one that reaches later. */
export interface Agreement {
  /** The shared days on which they agree. */
  days: number[];
  /** The other shared days. */
  overruled: number[];
  /** For each of the other's rows, what its prices must be multiplied by. */
  scale: number[];
}

const SPLITS = [...rules.splits, ...rules.splits.map((ratio) => 1 / ratio)];

export const joinMessage = (key: keyof typeof rules.messages, values: Values): string =>
  filledIn(rules.messages[key], values);

export class JoinError extends ReadError {
  /** What the user may answer, besides keeping the two apart. */
  readonly answers: Exclude<Join, "ask">[];

  constructor(
    readonly kind: "differ" | "step" | "volume" | "facts" | "unproven",
    values: Values,
  ) {
    super(joinMessage(kind, values));
    this.answers = kind === "step" ? ["split", "as-is"] : ["as-is"];
  }
}

/** Throws `JoinError` where the closes leave a doubt that `answer` doesn't settle. */
export function agreement(symbol: string, leader: Closes, other: Closes, answer: Join): Agreement {
  const { shared, ratios } = sharedDays(leader, other);
  const days = shared.filter((_, place) => ratios[place] > 0);
  const overruled = shared.filter((_, place) => !(ratios[place] > 0));
  const { corrections } = rules;
  const allowed = Math.min(days.length, Math.max(corrections.days, corrections.share * shared.length));
  const known = ratios.filter((ratio) => ratio > 0);
  // Two securities stand in some split's ratio on one day in 200, so a lone such day excuses no other.
  const isChance = known.length === 1 && overruled.length === 1 && known[0] !== 1;
  if (days.length && overruled.length <= allowed && !isChance) {
    return { days, overruled, scale: nextPlaces(days, other.days).map((place) => known[place]) };
  }
  if (shared.length > corrections.days && answer !== "as-is")
    throw new JoinError("differ", { symbol, differing: overruled.length, shared: shared.length });
  const scale = seamScale(symbol, leader, other, shared.length, answer);
  return { days: [], overruled: shared, scale: Array.from(other.days, () => scale) };
}

/**
 * Whether the closes alone show that two histories are of one security, whatever they are called. It asks
 * more than a join under one name does. Two money funds both stay at 1.00, and two share classes have one
 * history up to the day on which they part. Namesakes may be on any scale.
 */
export function sameSecurity(one: Rows, another: Rows, areNamesakes = false): boolean {
  const [rule, { closes, ratios }] = [rules.identity, sharedDays(one, another)];
  const agreeing = closes.filter((_, place) => ratios[place] > 0);
  return (
    agreeing.length >= rule.days &&
    new Set(agreeing).size >= rule.prices &&
    ratios.length - agreeing.length <= Math.max(1, rule.differingShare * ratios.length) &&
    ratios.slice(-rule.days).filter(Number.isNaN).length <= 1 &&
    (areNamesakes || isRestated(ratios.filter(Boolean), one.days.at(-1) === another.days.at(-1)))
  );
}

/**
 * Whether a later download could differ by these ratios: in its unit, or by a split or dividends since.
 * Securities that only move alike, such as two classes of a fund, stand in any other ratio.
 */
function isRestated(ratios: number[], endTogether: boolean): boolean {
  if (endTogether) return ratios.every((ratio) => [1, 100, 1 / 100].includes(ratio));
  const [last, { dividends, offSplit }] = [ratios[ratios.length - 1], rules.identity];
  return distance(last, 1) <= dividends || distance(last, nearestSplit(last)) <= offSplit;
}

/**
 * Refuse two histories that share no close, unless something else shows that they are one. An ordinary step
 * between them is not enough, since one pair of unrelated stocks in 30 has that.
 */
export function requireEvidence(
  symbol: string,
  leader: Int32Array,
  other: Int32Array,
  [ours, theirs]: Security[],
  isVouched: boolean,
): void {
  for (const [one, another] of [[ours.isin, theirs.isin], [ours.currency, theirs.currency].map(currencyOf)])
    if (one && another && one !== another) throw new JoinError("facts", { symbol, one, another });
  const [rule, [here, there]] = [rules.nextRows, seam(leader, other)];
  const follows =
    Math.min(leader.length, other.length) <= rule.rows && Math.abs(leader[here] - other[there]) <= rule.days;
  if (!(isVouched || follows || (ours.isin && theirs.isin))) throw new JoinError("unproven", { symbol });
}

export const rowsByDay = ({ days }: Pick<Prices, "days">): Map<number, number> =>
  new Map(Array.from(days, (day, row) => [day, row]));

/** For each day, the place of the first known day on or after it, or else of the last. */
export function nextPlaces(known: ArrayLike<number>, days: Int32Array): number[] {
  let place = 0;
  return Array.from(days, (day) => {
    while (place < known.length - 1 && known[place] < day) place++;
    return place;
  });
}

/** The rows, one of each history, that lie nearest each other. */
export function seam(leader: Int32Array, other: Int32Array): [number, number] {
  const daysBetween = ([here, there]: number[]) => Math.abs(leader[here] - other[there]);
  return nextPlaces(leader, other)
    .flatMap((after, there): [number, number][] => [
      [after, there],
      [Math.max(after - 1, 0), there],
    ])
    .reduce((best, pair) => (daysBetween(pair) < daysBetween(best) ? pair : best));
}

const distance = (one: number, another: number): number => Math.abs(Math.log(one / another));

/** The days that both have, the leader's closes on them, and their explained ratios. */
function sharedDays(leader: Rows, other: Rows): { shared: number[]; closes: number[]; ratios: number[] } {
  const [ours, theirs] = [rowsByDay(leader), rowsByDay(other)];
  const shared = [...leader.days].filter((day) => theirs.has(day));
  const closes = shared.map((day) => leader.close[ours.get(day) ?? 0]);
  const otherCloses = shared.map((day) => other.close[theirs.get(day) ?? 0]);
  return { shared, closes, ratios: explainedRatios(closes, otherCloses) };
}

/** Each shared day's ratio, if it is 1, a split's, or that of a neighbouring day. Otherwise NaN. */
function explainedRatios(leader: number[], other: number[]): number[] {
  const rounding = leader.map((close, place) => roundingOf(close) + roundingOf(other[place]));
  const steady = isSteady(leader, other, rounding);
  return leader.map((close, place) => {
    const ratio = close / other[place];
    if (distance(ratio, 1) <= rounding[place]) return 1;
    const split = nearestSplit(ratio);
    if (distance(ratio, split) <= rounding[place] && rounding[place] <= rules.coarsestForSplit) return split;
    return steady[place] ? ratio : NaN;
  });
}

/** Whether each day's ratio is a neighbour's. That counts only if nearly all are, and prices move. */
function isSteady(leader: number[], other: number[], rounding: number[]): boolean[] {
  const rule = rules.likeMoves;
  const steps = leader.slice(1).map((close, before) => {
    const [move, margin] = [close / leader[before], rounding[before] + rounding[before + 1]];
    const alike = distance(move, other[before + 1] / other[before]) <= margin;
    return { alike, telling: alike && distance(move, 1) > rule.roundings * margin };
  });
  const count = (isSo: (step: (typeof steps)[number]) => boolean) => steps.filter(isSo).length;
  const holds =
    count(({ telling }) => telling) >= Math.max(rule.steps, rule.share * steps.length) &&
    count(({ alike }) => !alike) <= rule.unlikeShare * steps.length;
  return leader.map((_, place) => holds && (steps[place]?.alike || steps[place - 1]?.alike));
}

/** The share of a close that writing it to so few decimals may have cost. */
function roundingOf(close: number): number {
  const fits = (tick: number) =>
    Math.abs(close - Math.round(close / tick) * tick) <= rules.floatError * close;
  return (rules.ticks.find(fits) ?? 0) / 2 / close + rules.leastRounding;
}

const nearestSplit = (ratio: number): number =>
  SPLITS.reduce((best, split) => (distance(ratio, split) < distance(ratio, best) ? split : best));

/**
 * The factor between two histories that barely overlap. With too few shared days to compare, only the step
 * from one history to the other can be judged. One of those days may differ, as a price that was taken before
 * the close does.
 */
function seamScale(symbol: string, leader: Closes, other: Closes, differing: number, answer: Join): number {
  const [here, there] = seam(leader.days, other.days);
  const [ratio, apart] = [leader.close[here] / other.close[there], leader.days[here] - other.days[there]];
  if (answer === "as-is") return 1;
  if (differing <= 1 && distance(ratio, 1) <= ordinaryStep(leader, other, Math.abs(apart))) {
    const times = Math.exp(distance(volumeNear(leader, here), volumeNear(other, there)));
    if (times > rules.volume.times) throw new JoinError("volume", { symbol, times: Math.round(times) });
    return 1;
  }
  if (answer === "split") return apart ? nearestSplit(ratio) : ratio;
  const [before, after] = [other.close[there], leader.close[here]].map((close) => +close.toPrecision(6));
  const dates = { from: isoDate(other.days[there]), to: isoDate(leader.days[here]) };
  throw new JoinError("step", { symbol, before, after, ...dates });
}

/** The median, or NaN with too few to go by. */
function volumeNear({ volume }: Closes, row: number): number {
  const { rows, fewestRows } = rules.volume;
  const near = [...volume.slice(Math.max(0, row - rows), row + rows)].filter((shares) => shares > 0);
  return near.length >= fewestRows ? median(near) : NaN;
}

/**
 * The largest log move between two histories that needs no explaining. It is so many usual moves, fewer
 * within a day and more across a gap, and never as much as a 5:4 split. The allowance for one day's surprise
 * covers a few sessions' usual moves, so only a longer gap widens it.
 */
function ordinaryStep(leader: Closes, other: Closes, days: number): number {
  const rule = { ...rules.ordinary, ...(days ? {} : rules.sameDay) };
  const moves = [leader, other]
    .map(({ close }) => [...close.slice(-rule.rows)])
    .flatMap((closes) => closes.slice(1).map((close, before) => distance(close, closes[before])));
  const usual = moves.length >= rule.fewestMoves ? median(moves) : rule.unknownMove;
  const sessions = Math.max(1, ((days - 2) * 5) / 7 / rule.sessions);
  return Math.min(Math.max(rule.moves * usual * Math.sqrt(sessions), rule.least), rule.most);
}
