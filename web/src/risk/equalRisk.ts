/** Size some positions so that each has the same share of the expected shortfall: risk parity. */
import { band } from "../forecasts/distribution";
import { quantilesAt } from "../forecasts/forecast";
import { mean, sum } from "../support/matrices";
import type { Position } from "./assets";
import { riskAt, type Simulation } from "./losses";

/** Half the width of a normal's 80% range, and its 95% shortfall, in standard deviations. */
const [HALF_RANGE, NORMAL_SHORTFALL] = [1.28, 2.06];
/** Of a day, or about 2% a year. To match a stock's risk, a steadier holding would take nearly all the money. */
const LEAST_VOLATILITY = 0.0013;
/** A hedge gains this much of its own shortfall in the others' worst outcomes. Bonds and gold gain less. */
const HEDGE_GAIN = 0.55;
/** Too small a part of a position to change which outcomes are the worst. */
const TRACE = 1e-6;
/** How far a part may be from the average part, as a share of it: to stop the search, and to be called equal. */
const [CLOSE_ENOUGH, EQUAL_ENOUGH] = [0.005, 0.05];
const MOST_STEPS = 40;
const FIRST_STEP = 0.6;

export type Unsuited = "steady" | "hedge";

interface EqualRisk {
  /** The new value of each position that is sized, by its place. They add up to their old values and `added`. */
  values: Map<number, number>;
  /** The positions that can't take an equal share, and so keep their values. */
  unsuited: Map<number, Unsuited>;
  /** False if no sizes were found that give equal shares. The values are then the nearest. */
  isEqual: boolean;
}

function dailyVolatility({ assets }: Simulation, { priceAsset = -1 }: Position): number {
  const [low, high] = band(quantilesAt(assets[priceAsset].forecast, 1), 80);
  return (high - low) / (2 * HALF_RANGE);
}

/** The position at the size whose shortfall in a day would be about 1, if it were held alone. */
const ofUnitRisk = (simulation: Simulation, position: Position): Position => ({
  ...position,
  value: 1 / (NORMAL_SHORTFALL * dailyVolatility(simulation, position)),
});

/** Whether each is a hedge. It is judged on one day, so that no drift counts and any horizon gives one answer. */
function areHedges(simulation: Simulation, positions: Position[]): boolean[] {
  const units = positions.map((position) => ofUnitRisk(simulation, position));
  /** What each gains in the worst outcomes of the chosen ones together. */
  const gainsWith = (isChosen: boolean[]) => {
    const scales = isChosen.map((chosen) => (chosen ? 1 : TRACE));
    const scaled = units.map((unit, i) => ({ ...unit, value: unit.value * scales[i] }));
    return riskAt(simulation, scaled, 1).parts.map((part, i) => -part / scales[i]);
  };
  // All together they may cancel out. So they are split by whether they fall with the largest, and the majority leads.
  const values = positions.map(({ value }) => value);
  const largest = values.indexOf(Math.max(...values));
  const falls = gainsWith(values.map((_, i) => i === largest)).map((gain) => gain < 0);
  const doMostFall = 2 * falls.filter(Boolean).length >= falls.length;
  return gainsWith(falls.map((one) => one === doMostFall)).map((gain) => gain > HEDGE_GAIN);
}

function scaledTo(total: number, sizes: number[]): number[] {
  const scale = total / sum(sizes);
  return sizes.map((size) => size * scale);
}

/** Shrink each size whose part is above the average, and grow the rest. One that overshoots takes shorter steps. */
function search(start: number[], partsOf: (sizes: number[]) => number[]): { sizes: number[]; miss: number } {
  const total = sum(start);
  let [sizes, steps, lastGaps] = [start, start.map(() => FIRST_STEP), start.map(() => 0)];
  let best = { sizes, miss: Infinity };
  for (let count = 0; count < MOST_STEPS && best.miss > CLOSE_ENOUGH; count++) {
    const parts = partsOf(sizes);
    const average = mean(parts.map(Math.abs));
    const gaps = parts.map((part) => part / average - 1);
    const miss = Math.max(...gaps.map(Math.abs));
    if (miss < best.miss) best = { sizes, miss };
    steps = steps.map((step, i) => (gaps[i] * lastGaps[i] < 0 ? step / 2 : Math.min(1.2 * step, 1)));
    const moved = sizes.map((size, i) => size * Math.exp(-steps[i] * Math.tanh(gaps[i])));
    [sizes, lastGaps] = [scaledTo(total, moved), gaps];
  }
  return best;
}

/**
 * Share the money of the positions at `places`, and any that is `added`, so that their parts of the shortfall at
 * `horizon` are equal. The other positions stay as they are, and count in the shortfall.
 */
export function equalRisk(
  simulation: Simulation,
  positions: Position[],
  places: number[],
  added: number,
  horizon: number,
): EqualRisk {
  const unsuited = new Map<number, Unsuited>();
  for (const place of places)
    if (dailyVolatility(simulation, positions[place]) < LEAST_VOLATILITY) unsuited.set(place, "steady");
  const moving = places.filter((place) => !unsuited.has(place));
  const isHedge = areHedges(
    simulation,
    moving.map((place) => positions[place]),
  );
  for (const place of moving.filter((_, i) => isHedge[i])) unsuited.set(place, "hedge");

  const free = places.filter((place) => !unsuited.has(place));
  const others = positions.filter((_, place) => !free.includes(place));
  const money = added + sum(free.map((place) => positions[place].value));
  if (!free.length || !(money > 0)) return { values: new Map(), unsuited, isEqual: false };
  const start = free.map((place) => ofUnitRisk(simulation, positions[place]).value);
  const { sizes, miss } = search(scaledTo(money, start), (values) => {
    const tried = free.map((place, i) => ({ ...positions[place], value: values[i] }));
    return riskAt(simulation, [...tried, ...others], horizon).parts.slice(0, free.length);
  });
  return {
    values: new Map(free.map((place, i) => [place, sizes[i]])),
    unsuited,
    isEqual: miss < EQUAL_ENOUGH,
  };
}
