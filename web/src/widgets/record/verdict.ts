/** The track record in plain words. */
import rules from "@spec/judge.json";
import {
  type HorizonScores,
  type RangeScores,
  type Scorecard,
  type TouchScores,
  type Verdict,
  worstFailure,
} from "../../judge/scorecard";
import { dayOf, formatDay, formatPercent, plural } from "../../ui/format";
import { scorecardOf } from "../../engine/cardScores";
import type { SymbolContext } from "../symbol/context";

/** The range that the first screen shows. */
const BAND = 80;

const DIRECTION: Partial<Record<Verdict, string>> = {
  better: "It has shown some skill at calling up or down.",
  "no different": "At calling up or down, it has done no better than guessing.",
  worse: "At calling up or down, it has done worse than guessing.",
  "too little data": "The record is too short to show skill at calling up or down.",
};

/** The one of the `horizons` that is nearest to `days`. */
export const scoredHorizon = (days: number, horizons = rules.horizons): number =>
  horizons.reduce((best, next) => (Math.abs(next - days) < Math.abs(best - days) ? next : best));

export const scoresAt = (scorecard: Scorecard, horizon: number): HorizonScores | undefined =>
  scorecard.horizons.find((scores) => scores.horizon === horizon);

/** Word a model's loss over the random walk's, as in "6% more accurate than a simple guess". */
export function accuracyInWords(ratio: number | null | undefined): string {
  const gain = 1 - (ratio ?? 1);
  if (Math.abs(gain) < 0.005) return "about as accurate as a simple guess";
  return `${formatPercent(Math.abs(gain))} ${gain > 0 ? "more" : "less"} accurate than a simple guess`;
}

export function touchesInWords({ vs_calculator: ratio, verdict }: TouchScores): string {
  if (ratio === null) return "The price never moved.";
  const lead = `${formatPercent(Math.abs(1 - ratio))} ${ratio < 1 ? "more" : "less"} accurate`;
  const luck = verdict === "better" || verdict === "worse" ? "" : ", which is within luck";
  return `Its odds of touching a price were ${lead} than the usual calculator's${luck}.`;
}

function failureInWords({ horizon, range }: HorizonScores): string[] {
  const { verdict, failed_band: band, coverage } = range as RangeScores & { failed_band: number };
  return [
    `Its ranges have been ${verdict}: ${plural(horizon, "day")} ahead, the ${band}% range held ` +
      `${formatPercent(coverage[band])} of the time.`,
    verdict === "too narrow"
      ? "Allow for larger moves than it shows."
      : "Moves have been smaller than it shows.",
  ];
}

function rangeInWords({ verdict, coverage, origins, vs_walk }: RangeScores, isBaseline: boolean): string[] {
  const periods = plural(origins, "separate period");
  const held = `The ${BAND}% ranges have held ${formatPercent(coverage[BAND])} of the time`;
  if (verdict === "too narrow" || verdict === "too wide") return [`${held}, so they are ${verdict}.`];
  if (verdict === "too little data") return [`${held}, but over ${periods}, which is too few to tell.`];
  const isOff = Math.abs(coverage[BAND] - BAND / 100) > rules.bandLeeway;
  const first = `${held}${isOff ? `, which could be luck over ${periods}` : ""}.`;
  const accuracy = accuracyInWords(verdict === "no different" ? 1 : vs_walk);
  return isBaseline ? [first] : [first, `They have been ${accuracy}.`];
}

/** What a pooled model's card says of this horizon, for when one symbol's days are too few. */
function overAllSymbols({ model }: SymbolContext, horizon: number): string[] {
  const record = scorecardOf(model.card);
  const range = record && record.symbols > 1 && scoresAt(record, horizon)?.range;
  if (!range) return [];
  return [
    `Over ${plural(record.symbols, "symbol")} since ${record.from?.slice(0, 4)}, its ${BAND}% ranges held ` +
      `${formatPercent(range.coverage[BAND])} of the time, and were ${accuracyInWords(range.vs_walk)}.`,
  ];
}

function noRecord({ model: { card }, prices }: SymbolContext, horizon: number): string {
  return card.cutoff && dayOf(card.cutoff) >= prices.days[prices.days.length - 1 - horizon]
    ? `No fair record yet: the model learned from prices up to ${formatDay(dayOf(card.cutoff))}, and only later days count.`
    : "No record yet: there are too few days to check a forecast against.";
}

/** Sentences on one horizon. A range that has failed comes first, at whatever horizon it did. */
export function verdictOf(context: SymbolContext, scorecard: Scorecard, horizon: number): string[] {
  const [scores, failed] = [scoresAt(scorecard, horizon), worstFailure(scorecard)];
  const sentences = failed ? failureInWords(failed) : [];
  if (!scores) return [...sentences, noRecord(context, horizon), ...overAllSymbols(context, horizon)];
  const { range, direction } = scores;
  if (range && scores !== failed) {
    const [first, ...rest] = rangeInWords(range, context.model.name === "walk");
    sentences.push(failed ? `${plural(horizon, "day")} ahead, t${first.slice(1)}` : first, ...rest);
  }
  if (range?.verdict === "too little data") sentences.push(...overAllSymbols(context, horizon));
  return [...sentences, DIRECTION[direction.verdict] ?? ""];
}
