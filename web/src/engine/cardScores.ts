/** Reads the scorecard in a model's card. Anyone may have written the card, so a malformed one is left out. */
import contract from "@spec/contract.json";
import type { HorizonScores, Scorecard } from "../judge/scorecard";
import { dayNumber } from "../prices/calendars";
import type { Card } from "./card";

const VERDICTS = ["too narrow", "too wide", "better", "no different", "worse", "too little data"];

export const isNumbers = (value: unknown, length?: number): value is number[] =>
  Array.isArray(value) && value.length === (length ?? value.length) && value.every(Number.isFinite);

export const isDate = (value: unknown): value is string =>
  typeof value === "string" && /^\d{4}-\d\d-\d\d/.test(value) && Number.isFinite(dayNumber(value));

function isWhole({ horizon, forecasts, range, odds }: HorizonScores): boolean {
  return (
    isNumbers([horizon, forecasts, odds.accuracy, odds.past_accuracy]) &&
    odds.confusion.length === 3 &&
    odds.confusion.every((row) => isNumbers(row, 3)) &&
    (!range || (isNumbers(range.calibration, contract.levels.length) && isNumbers([range.coverage[80]])))
  );
}

/** The scores that its maker measured, on days after its cutoff. */
export function scorecardOf(card: Card): Scorecard | undefined {
  const scorecard = card.scorecard as Scorecard;
  try {
    const { horizons, from, to } = scorecard;
    const isJudged = horizons.every(({ range, direction }) =>
      [range ?? direction, direction].every(({ verdict }) => VERDICTS.includes(verdict)),
    );
    return horizons.length && horizons.every(isWhole) && isJudged && [from, to].every(isDate)
      ? scorecard
      : undefined;
  } catch {
    return undefined;
  }
}
