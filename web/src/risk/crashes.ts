/** What today's holdings would lose if a stretch of the past came again, or if the market fell. */
import rules from "@spec/risk.json";
import { dayNumber } from "../prices/calendars";
import { leastBy } from "../support/lists";
import { sum } from "../support/matrices";
import { grossOf, type Position } from "./assets";
import type { Past } from "./past";

export interface Stretch {
  start: number;
  end: number;
}

/** From the S&P 500's highest close to its lowest. */
export const CRASHES = rules.crashes.map(([name, start, end]) => ({
  name,
  start: dayNumber(start),
  end: dayNumber(end),
}));

/** Three years, which hold the fall of 2000 to 2002. Over decades, any short would seem to lose many times itself. */
const LONGEST_STRETCH = rules.worstStretch.longestDays;
const YEAR = 365;

export interface Part {
  change: number;
  /**
   * What moved in the security's place: `times` the market, or else the other holdings. Where it has prices for
   * part of the time, the day `until` which or `after` which that was.
   */
  standIn?: { times?: number; until?: number; after?: number };
  /** Its currency has no rates for the whole time, and is held still where it has none. */
  lacksRates?: boolean;
}

export interface Replay {
  change: number;
  /** For each position. */
  parts: Part[];
}

const replayOf = (parts: Part[]): Replay => ({ change: sum(parts.map(({ change }) => change)), parts });

export function replay(past: Past, positions: Position[], { start, end }: Stretch): Replay {
  const { first, closes, isOwn, marketDays, sensitivities } = past;
  const [from, to] = [start - first, end - first];
  const growth = (asset?: number) => (asset === undefined ? 1 : closes[asset][to] / closes[asset][from]);
  const lacks = (asset?: number) => asset !== undefined && !(isOwn[asset][from] && isOwn[asset][to]);

  function standIn(priceAsset: number): Part["standIn"] {
    const own = isOwn[priceAsset].subarray(from, to + 1);
    const lacking = own[0] ? end : start;
    const isMarket = lacking >= marketDays[0] && lacking <= marketDays[1];
    const [begins, ends] = [own.indexOf(1), own.lastIndexOf(1)];
    return {
      times: isMarket ? sensitivities[priceAsset] : undefined,
      until: begins > 0 ? start + begins : undefined,
      after: begins === 0 ? start + ends : undefined,
    };
  }

  return replayOf(
    positions.map(({ value, priceAsset, rateAsset }) => ({
      change: value * (growth(priceAsset) * growth(rateAsset) - 1),
      standIn: lacks(priceAsset) ? standIn(priceAsset as number) : undefined,
      lacksRates: lacks(rateAsset),
    })),
  );
}

/** What a fall of the market by this `share` would cost. Exchange rates stay as they are. */
export function marketFall({ sensitivities }: Past, positions: Position[], share: number): Replay {
  return replayOf(
    positions.map(({ value, priceAsset }) => {
      if (priceAsset === undefined) return { change: 0 };
      const times = sensitivities[priceAsset];
      return { change: value * ((1 - share) ** times - 1), standIn: { times } };
    }),
  );
}

/** A position's value today, and its closes in the total's currency. */
type ValuePath = { value: number; closes: Float64Array };

const assetsOf = ({ priceAsset, rateAsset }: Position): number[] =>
  [priceAsset, rateAsset].filter((place) => place !== undefined);

const canMove = (position: Position): boolean => position.value !== 0 && assetsOf(position).length > 0;

function valuePathsOf({ closes }: Past, positions: Position[]): ValuePath[] {
  return positions.filter(canMove).map((position) => {
    const [own, rate] = assetsOf(position).map((place) => closes[place]);
    return { value: position.value, closes: rate ? own.map((close, day) => close * rate[day]) : own };
  });
}

/** The days on which holdings worth half of the whole, or more, had prices of their own. */
export function ownDays({ first, isOwn }: Past, positions: Position[]): Stretch | undefined {
  const moving = positions.filter(canMove);
  const known = new Float64Array(isOwn[0].length);
  for (const position of moving) {
    const own = isOwn[assetsOf(position)[0]];
    for (let day = 0; day < known.length; day++) known[day] += own[day] * Math.abs(position.value);
  }
  const half = grossOf(moving) / 2;
  const start = known.findIndex((value) => value > 0 && value >= half);
  return start < 0
    ? undefined
    : { start: first + start, end: first + known.findLastIndex((value) => value >= half) };
}

/** The peak before each year's deepest fall, for a portfolio that is kept at today's weights. */
function likelyStarts(paths: ValuePath[], within: Stretch): number[] {
  const index = new Float64Array(within.end + 1);
  for (const { value, closes } of paths)
    for (let day = within.start + 1; day <= within.end; day++)
      index[day] += value * (closes[day] / closes[day - 1] - 1);
  const deepest = new Map<number, Stretch>();
  for (let day = within.start + 1, peak = within.start; day <= within.end; day++) {
    index[day] += index[day - 1];
    if (index[day] > index[peak]) peak = day;
    if (day - peak > LONGEST_STRETCH)
      peak += 1 + placeOfLeast(index.slice(peak + 1, day).map((value) => -value));
    const year = Math.floor(day / YEAR);
    const known = deepest.get(year);
    if (!known || index[day] - index[peak] < index[known.end] - index[known.start])
      deepest.set(year, { start: peak, end: day });
  }
  return [...deepest.values()].map(({ start }) => start);
}

function placeOfLeast(values: Float64Array): number {
  let least = 0;
  for (let at = 1; at < values.length; at++) if (values[at] < values[least]) least = at;
  return least;
}

/** The worst end for a start, and then the worst start for that end, with what is left of the holdings. */
function deepened(paths: ValuePath[], start: number, within: Stretch): Stretch & { left: number } {
  const later = new Float64Array(Math.min(LONGEST_STRETCH, within.end - start) + 1);
  for (const { value, closes } of paths) {
    const units = value / closes[start];
    for (let at = 0; at < later.length; at++) later[at] += units * closes[start + at];
  }
  const end = start + placeOfLeast(later);
  const from = Math.max(end - LONGEST_STRETCH, within.start);
  const earlier = new Float64Array(end - from + 1);
  for (const { value, closes } of paths)
    for (let at = 0; at < earlier.length; at++) earlier[at] += (value * closes[end]) / closes[from + at];
  const worst = placeOfLeast(earlier);
  return { start: from + worst, end, left: earlier[worst] };
}

/** The stretch of the `searched` days that would cost today's holdings the most. Undefined if they never fell. */
export function worstStretch(
  past: Past,
  positions: Position[],
  searched = ownDays(past, positions),
): Stretch | undefined {
  const paths = valuePathsOf(past, positions);
  if (!searched || !paths.length) return undefined;
  const within = {
    start: Math.max(searched.start - past.first, 0),
    end: Math.min(searched.end - past.first, past.closes[0].length - 1),
  };
  if (within.end <= within.start) return undefined;
  const crashes = CRASHES.map(({ start }) => start - past.first);
  const seeds = new Set([...likelyStarts(paths, within), ...crashes]);
  const found = [...seeds]
    .filter((seed) => seed >= within.start && seed < within.end)
    .map((seed) => deepened(paths, seed, within));
  const { start, end } = deepened(paths, leastBy(found, ({ left }) => left).start, within);
  return end > start ? { start: past.first + start, end: past.first + end } : undefined;
}
