/** The judge for one symbol: a model's forecasts against what happened, beside the baselines. */

import contract from "@spec/contract.json";
import rules from "@spec/judge.json";
import type { Quantiles } from "../forecasts/distribution";
import type { Bars } from "../forecasts/dailyQuantiles";
import { isoDate } from "../prices/calendars";
import { mean } from "../support/matrices";
import {
  type ByHorizon,
  covered,
  DOWN,
  FLAT,
  type Forecasts,
  type Closes,
  type Outcome,
  UP,
} from "./outcomes";
import type {
  BigDayScores,
  DirectionScores,
  MedianScores,
  OddsScores,
  RangeScores,
  Scorecard,
} from "./scorecard";
import { touchScores } from "./touches";
import { nonOverlapping, bandFailure, tTest } from "./verdicts";

const LEVELS = contract.levels;
const MEDIAN = LEVELS.indexOf(0.5);

function pinball(quantiles: Quantiles, outcome: number): number {
  return mean(LEVELS.map((level, i) => (outcome - quantiles[i]) * (level - Number(outcome < quantiles[i]))));
}

export function scorecardFrom(prices: Closes & Bars, forecasts: Forecasts, scored: ByHorizon): Scorecard {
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
      ...(outcomes[0].bigDay && { big_days: bigDayScores(outcomes) }),
      ...(hasRanges && { touch: touchScores(prices, forecasts, outcomes, horizon) }),
    })),
  };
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
  const coverage = Object.fromEntries(
    rules.bands.map((size) => [size, meanOf(outcomes, (o) => covered(o, size))]),
  );
  const judged = tTest(nonOverlapping(outcomes, horizon).map((o) => own(o) - walks(o)));
  return {
    loss,
    walk_loss,
    vs_walk: ratio(loss, walk_loss),
    coverage,
    calibration: LEVELS.map((_, level) => meanOf(outcomes, (o) => o.logReturn <= o.quantiles[level])),
    ...judged,
    failed_band: null,
    // A band that fails is the verdict, whatever the loss says.
    ...bandFailure(coverage, judged.origins),
  };
}

function bigDayScores(outcomes: Outcome[]): BigDayScores {
  const [called, others] = [true, false].map((was) => outcomes.filter((o) => o.bigDay?.called === was));
  const shareBig = (days: Outcome[]) => (days.length ? meanOf(days, (o) => o.bigDay?.came === true) : null);
  return { called: called.length, right: shareBig(called), others_big: shareBig(others) };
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
  const [moves, tested] = [outcomes.filter(moved), nonOverlapping(outcomes, horizon).filter(moved)];
  const perMove = (value: (outcome: Outcome) => number) => (moves.length ? meanOf(moves, value) : null);
  return {
    moves: moves.length,
    accuracy: perMove((o) => hit(own(o))),
    past_accuracy: perMove((o) => hit(past(o))),
    log_loss: perMove((o) => logLoss(own(o))),
    past_log_loss: perMove((o) => logLoss(past(o))),
    ...tTest(
      tested.map((o) => logLoss(own(o)) - Math.LN2),
      tested.map((o) => logLoss(own(o)) - logLoss(past(o))),
    ),
  };
}
