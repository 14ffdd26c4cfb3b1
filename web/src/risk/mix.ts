/** Turn a mix that someone asks for into a weight for each holding: its share of today's total. */
import { sum } from "../support/matrices";
import { totalOf } from "./assets";
import { equalRisk, type Unsuited } from "./equalRisk";
import { isCounted } from "./holdings";
import type { Simulation } from "./losses";
import { type Basis, cashIn, isOwnCash, type Tradable } from "./whatIf";

/** By symbol, and negative for a short. A holding with none stays as it is, and what is left over is cash. */
export type Weights = ReadonlyMap<string, number>;

export interface Mix {
  rule: "typed" | "equalWeights" | "equalRisk";
  /** NaN, for a weight that can't be read, counts as none. */
  typed: Weights;
  /** Whether an equal mix also shares out the cash in the total's currency. */
  investsCash: boolean;
}

export interface Target {
  weights: Weights;
  /** Why an equal mix leaves a holding as it is, by symbol. */
  kept: Map<string, Unsuited | "short">;
  /** Equal risk was asked for, and no weights give it. */
  isUnequal: boolean;
}

/** Whether a row can be given a weight. Other currencies' cash can, since it can be bought and sold. */
export const isWeighed = (row: Tradable, currency: string): boolean =>
  isCounted(row) && !isOwnCash(row, currency);

/** Weights are shares of the total, so they mean nothing unless it is above zero. */
export const canHaveMix = ({ positions }: Basis): boolean => totalOf(positions) > 0;

/** The weight of every row that can have one: as given, or else today's. */
export function allWeights({ rows, positions, currency }: Basis, weights: Weights = new Map()): Weights {
  const total = totalOf(positions);
  return new Map(
    rows.flatMap((row, i) => {
      const { symbol } = row.holding;
      return isWeighed(row, currency) ? [[symbol, weights.get(symbol) ?? positions[i].value / total]] : [];
    }),
  );
}

export const sumOfWeights = (basis: Basis, weights: Weights): number =>
  sum(allWeights(basis, weights).values());

/**
 * Scale the longs so that the weights add up to 100%. If those that were given no weight can make up the
 * difference, only they are scaled. Undefined if there is no long to scale.
 */
export function fitted(
  basis: Basis,
  weights: Weights,
): { weights: Weights; keepsGiven: boolean } | undefined {
  const all = allWeights(basis, weights);
  const gap = 1 - sum(all.values());
  const sizeOf = (some: [string, number][]) => sum(some.map(([, weight]) => weight));
  const longs = [...all].filter(([, weight]) => weight > 0);
  const others = longs.filter(([symbol]) => !weights.has(symbol));
  const keepsGiven = weights.size > 0 && others.length > 0 && sizeOf(others) + gap > 0;
  const scaled = keepsGiven ? others : longs;
  const scale = 1 + gap / sizeOf(scaled);
  if (!scaled.length || !(scale > 0)) return undefined;
  const changed = scaled.map(([symbol, weight]) => [symbol, weight * scale] as const);
  return { weights: new Map([...weights, ...changed]), keepsGiven };
}

/** An equal mix shares the longs' money among them. Risk is measured at `horizon`. */
export function targetOf(
  basis: Basis,
  mix: Mix,
  simulation: Simulation | undefined,
  horizon: number,
): Target {
  const { rows, positions } = basis;
  const symbolAt = (place: number) => rows[place].holding.symbol;
  const kept: Target["kept"] = new Map();
  if (mix.rule === "typed") {
    const isUsable = ([symbol, weight]: [string, number]) => today.has(symbol) && Number.isFinite(weight);
    const today = allWeights(basis);
    return { weights: new Map([...mix.typed].filter(isUsable)), kept, isUnequal: false };
  }

  const longs: number[] = [];
  positions.forEach(({ priceAsset, value }, place) => {
    if (value < 0 && priceAsset !== undefined) kept.set(symbolAt(place), "short");
    else if (priceAsset !== undefined) longs.push(place);
  });
  const held = sum(longs.map((place) => positions[place].value));
  const added = mix.investsCash ? Math.max(cashIn(basis), 0) : 0;
  const byRisk =
    mix.rule === "equalRisk" && simulation
      ? equalRisk(simulation, positions, longs, added, horizon)
      : undefined;
  byRisk?.unsuited.forEach((why, place) => kept.set(symbolAt(place), why));
  const values = byRisk?.values ?? new Map(longs.map((place) => [place, (held + added) / longs.length]));
  const total = totalOf(positions);
  return {
    weights: new Map([...values].map(([place, value]) => [symbolAt(place), value / total])),
    kept,
    isUnequal: values.size > 1 && byRisk?.isEqual === false,
  };
}
