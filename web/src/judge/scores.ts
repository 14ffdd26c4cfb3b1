/** The judge for one symbol: a model's forecasts against what happened, beside the baselines. */

import contract from "@spec/contract.json";
import rules from "@spec/judge.json";
import { dayNumber, isoDate } from "../prices/calendars";
import type { Prices } from "../prices/prices";
import { band, FLAT_RETURNS, odds, type Quantiles } from "../forecasts/distribution";
import { mean } from "../support/matrices";
import type { DirectionScores, MedianScores, OddsScores, RangeScores, Scorecard } from "./scorecard";
import { apart, judge, sampleDeviation } from "./verdicts";

export type * from "./scorecard";

/** A model's forecasts from several rows of one symbol. */
export interface Forecasts {
  model: string;
  /** From the card. Origins up to this date are in-sample, and are not scored. */
  cutoff: string | null;
  output: "quantiles" | "odds";
  /** Rows of the prices, rising. */
  origins: ArrayLike<number>;
  /** The graph's output, flat: [origins, 20, 15] log-return quantiles, or [origins, 1, 3] odds. */
  values: Float32Array | Float64Array;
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
}

type History = Pick<Prices, "days" | "adjClose">;

const [DOWN, FLAT, UP] = [0, 1, 2];
const LEVELS = contract.levels;
const MEDIAN = LEVELS.indexOf(0.5);

function pinball(quantiles: Quantiles, outcome: number): number {
  return mean(LEVELS.map((level, i) => (outcome - quantiles[i]) * (level - Number(outcome < quantiles[i]))));
}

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

/** The forecasts after the cutoff whose outcome, `horizon` trading days on, is known. */
export function outcomesOf(prices: History, forecasts: Forecasts, horizon: number): Outcome[] {
  const isOdds = forecasts.output === "odds";
  const [days, width] = isOdds ? [1, 3] : [contract.defaultHorizon, LEVELS.length];
  const logCloses = prices.adjClose.map(Math.log);
  const daily = logCloses.subarray(1).map((logClose, row) => logClose - logCloses[row]);
  const move = (row: number) => logCloses[row + horizon] - logCloses[row];
  const first = firstUnseenRow(prices, forecasts.cutoff);
  const counts = [1, 1, 1];
  let counted = 0;

  return Array.from(forecasts.origins).flatMap((origin, i) => {
    if (horizon > days || origin < first || origin + horizon >= logCloses.length) return [];
    while (counted + horizon <= origin) counts[classify(move(counted++))]++;
    const start = (i * days + horizon - 1) * width;
    const said = forecasts.values.subarray(start, start + width);
    const spread = sampleDeviation(daily.subarray(Math.max(0, origin - rules.walkWindow), origin));
    return {
      origin,
      adjClose: prices.adjClose[origin],
      logReturn: move(origin),
      happened: classify(move(origin)),
      quantiles: isOdds ? [] : said,
      odds: isOdds ? said : odds(said),
      walk: contract.normalScores.map((normal) => spread * Math.sqrt(horizon) * normal),
      pastCounts: [...counts],
    };
  });
}

export function score(prices: History, forecasts: Forecasts): Scorecard {
  const scored = rules.horizons
    .map((horizon) => ({ horizon, outcomes: outcomesOf(prices, forecasts, horizon) }))
    .filter(({ outcomes }) => outcomes.length);
  const dateOf = (outcome?: Outcome) => (outcome ? isoDate(prices.days[outcome.origin]) : null);
  const hasRanges = forecasts.output === "quantiles";
  return {
    format: rules.format,
    model: forecasts.model,
    cutoff: forecasts.cutoff,
    symbols: Math.min(scored.length, 1),
    from: dateOf(scored.at(0)?.outcomes.at(0)),
    to: dateOf(scored.at(0)?.outcomes.at(-1)),
    horizons: scored.map(({ horizon, outcomes }) => ({
      horizon,
      forecasts: outcomes.length,
      range: hasRanges ? rangeScores(outcomes, horizon) : null,
      median: hasRanges ? medianScores(outcomes) : null,
      odds: oddsScores(outcomes),
      direction: directionScores(outcomes, horizon),
    })),
  };
}

function classify(logReturn: number): number {
  return Number(logReturn >= FLAT_RETURNS[0]) + Number(logReturn > FLAT_RETURNS[1]);
}

function logLoss(chance: number): number {
  return -Math.log(Math.max(chance, rules.leastChance));
}

function ratio(loss: number, baseline: number): number | null {
  return loss && baseline ? loss / baseline : null;
}

function meanOf(outcomes: Outcome[], value: (outcome: Outcome) => number | boolean): number {
  return mean(outcomes.map((outcome) => Number(value(outcome))));
}

function rangeScores(outcomes: Outcome[], horizon: number): RangeScores {
  const own = (o: Outcome) => pinball(o.quantiles, o.logReturn);
  const walks = (o: Outcome) => pinball(o.walk, o.logReturn);
  const [loss, walk_loss] = [meanOf(outcomes, own), meanOf(outcomes, walks)];
  return {
    loss,
    walk_loss,
    vs_walk: ratio(loss, walk_loss),
    coverage: Object.fromEntries(
      rules.bands.map((size) => [size, meanOf(outcomes, (o) => covered(o, size))]),
    ),
    calibration: LEVELS.map((_, level) => meanOf(outcomes, (o) => o.logReturn <= o.quantiles[level])),
    ...judge(apart(outcomes, horizon).map((o) => own(o) - walks(o))),
  };
}

function medianScores(outcomes: Outcome[]): MedianScores {
  const errorsOf = (said: (outcome: Outcome) => number) => {
    const error = (o: Outcome) => o.adjClose * Math.abs(Math.exp(said(o)) - Math.exp(o.logReturn));
    return {
      log: meanOf(outcomes, (o) => Math.abs(said(o) - o.logReturn)),
      mae: meanOf(outcomes, error),
      rmse: Math.sqrt(meanOf(outcomes, (o) => error(o) ** 2)),
      mape: 100 * meanOf(outcomes, (o) => error(o) / (o.adjClose * Math.exp(o.logReturn))),
    };
  };
  const [{ log, ...own }, last] = [errorsOf((o) => o.quantiles[MEDIAN]), errorsOf(() => 0)];
  return {
    vs_last: ratio(log, last.log),
    ...own,
    last_mae: last.mae,
    last_rmse: last.rmse,
    last_mape: last.mape,
  };
}

function oddsScores(outcomes: Outcome[]): OddsScores {
  const likeliest = (said: ArrayLike<number>) =>
    [DOWN, FLAT, UP].reduce((best, next) => (said[next] > said[best] ? next : best));
  const confusion = [DOWN, FLAT, UP].map(() => [0, 0, 0]);
  for (const outcome of outcomes) confusion[outcome.happened][likeliest(outcome.odds)]++;
  return {
    log_loss: meanOf(outcomes, (o) => logLoss(o.odds[o.happened])),
    past_log_loss: meanOf(outcomes, (o) => logLoss(o.pastCounts[o.happened] / (3 * mean(o.pastCounts)))),
    accuracy: meanOf(outcomes, (o) => likeliest(o.odds) === o.happened),
    past_accuracy: meanOf(outcomes, (o) => likeliest(o.pastCounts) === o.happened),
    confusion,
  };
}

/** The chance given to the side that the price took, had one known that it would move. */
function chanceOfSide(said: ArrayLike<number>, happened: number): number {
  const [down, up] = [DOWN, UP].map((side) => Math.max(said[side], rules.leastChance));
  return (happened === UP ? up : down) / (up + down);
}

function directionScores(outcomes: Outcome[], horizon: number): DirectionScores {
  const moved = (o: Outcome) => o.happened !== FLAT;
  const own = (o: Outcome) => chanceOfSide(o.odds, o.happened);
  const past = (o: Outcome) => chanceOfSide(o.pastCounts, o.happened);
  const hit = (chance: number) => (1 + Math.sign(chance - 0.5)) / 2;
  const [moves, tested] = [outcomes.filter(moved), apart(outcomes, horizon).filter(moved)];
  const perMove = (value: (outcome: Outcome) => number) => (moves.length ? meanOf(moves, value) : null);
  return {
    moves: moves.length,
    accuracy: perMove((o) => hit(own(o))),
    past_accuracy: perMove((o) => hit(past(o))),
    log_loss: perMove((o) => logLoss(own(o))),
    past_log_loss: perMove((o) => logLoss(past(o))),
    ...judge(
      tested.map((o) => logLoss(own(o)) - Math.LN2),
      tested.map((o) => logLoss(own(o)) - logLoss(past(o))),
    ),
  };
}
