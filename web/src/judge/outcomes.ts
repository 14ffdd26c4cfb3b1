/** What followed each origin, and what the baselines had said of it. */
import contract from "@spec/contract.json";
import rules from "@spec/judge.json";
import { band, FLAT_RETURNS, odds, type Quantiles } from "../forecasts/distribution";
import { oddsAt, partOf, quantilesAt, type ModelOutputs } from "../forecasts/forecast";
import { dayNumber } from "../prices/calendars";
import { rowsWithHindsight } from "../prices/hindsight";
import type { Prices } from "../prices/prices";
import { recordHorizons } from "./scorecard";
import { sampleDeviation } from "./verdicts";

/** A model's forecasts from several rows of one symbol. */
export interface Forecasts extends ModelOutputs {
  model: string;
  /** From the card. Origins up to this date are in-sample, and are not scored. */
  cutoff: string | null;
}

/** One forecast beside what followed it. */
export interface Outcome {
  origin: number;
  /** At the origin. */
  adjClose: number;
  logReturn: number;
  happened: number;
  /** Empty from a model that gives only odds. */
  quantiles: Quantiles;
  odds: ArrayLike<number>;
  walk: Quantiles;
  /** The downs, flats and ups over this horizon that had ended by the origin, plus one each. */
  pastCounts: number[];
  /** Of the horizon's own day, if the model says which days will be big. */
  bigDay?: { called: boolean; came: boolean };
}

export type Closes = Pick<Prices, "days" | "adjClose">;
export type ByHorizon = { horizon: number; outcomes: Outcome[] }[];

export const [DOWN, FLAT, UP] = [0, 1, 2];

const classify = (logReturn: number) =>
  Number(logReturn >= FLAT_RETURNS[0]) + Number(logReturn > FLAT_RETURNS[1]);

/** Whether the band with this chance, in percent, held. */
export function covered({ quantiles, logReturn }: Outcome, percent: number): boolean {
  const [low, high] = band(quantiles, percent);
  return low <= logReturn && logReturn <= high;
}

/** The first row that lies after the cutoff and has enough history to forecast from. */
export function firstUnseenRow(prices: Pick<Prices, "days">, cutoff: string | null): number {
  const seen = cutoff ? prices.days.findLastIndex((day) => day <= dayNumber(cutoff)) + 1 : 0;
  return Math.max(contract.minRows - 1, seen);
}

function bigDayOf(said: ModelOutputs, horizon: number, index: number, dayReturn: number): Outcome["bigDay"] {
  const [multiplier, sigma] = [said.multipliers, said.sigmas].map(
    (all) => all && partOf(said, all, index)[horizon - 1],
  );
  if (multiplier === undefined || sigma === undefined) return undefined;
  return {
    called: multiplier >= contract.bigDay,
    came: Math.abs(dayReturn) * multiplier > rules.bigMove * sigma,
  };
}

/** The forecasts after the cutoff beside their outcomes, at each scored horizon that has any. */
export function outcomesOf(prices: Closes, forecasts: Forecasts): ByHorizon {
  const isOdds = forecasts.output === "odds";
  const logCloses = prices.adjClose.map(Math.log);
  const daily = logCloses.subarray(1).map((logClose, row) => logClose - logCloses[row]);
  const [first, hindsight] = [firstUnseenRow(prices, forecasts.cutoff), rowsWithHindsight(prices)];
  const volatilities = forecasts.origins.map((origin) =>
    sampleDeviation(daily.subarray(Math.max(0, origin - rules.walkWindow), origin)),
  );

  function outcomesAt(horizon: number): Outcome[] {
    const move = (row: number) => logCloses[row + horizon] - logCloses[row];
    const counts = [1, 1, 1];
    let counted = 0;
    return forecasts.origins.flatMap((origin, i) => {
      if (origin < first || hindsight.has(origin) || origin + horizon >= logCloses.length) return [];
      while (counted + horizon <= origin) counts[classify(move(counted++))]++;
      const quantiles = isOdds ? [] : quantilesAt(forecasts, horizon, i);
      return {
        origin,
        adjClose: prices.adjClose[origin],
        logReturn: move(origin),
        happened: classify(move(origin)),
        quantiles,
        odds: isOdds ? oddsAt(forecasts, horizon, i) : odds(quantiles),
        walk: contract.normalScores.map((normal) => volatilities[i] * Math.sqrt(horizon) * normal),
        pastCounts: [...counts],
        bigDay: bigDayOf(forecasts, horizon, i, daily[origin + horizon - 1]),
      };
    });
  }

  return recordHorizons(forecasts)
    .map((horizon) => ({ horizon, outcomes: outcomesAt(horizon) }))
    .filter(({ outcomes }) => outcomes.length);
}
