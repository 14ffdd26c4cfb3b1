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
  const doubt = verdict === "better" || verdict === "worse" ? "" : ", which is too close to call";
  return `Its odds of touching a price were ${lead} than those from 20-day historical volatility${doubt}.`;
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

const heldInWords = ({ coverage }: RangeScores): string =>
  `the ${BAND}% ranges have held the price ${formatPercent(coverage[BAND])} of the time`;

/** There are too few periods for a verdict, or to tell whether a gap in coverage is real. */
const isTooShort = ({ verdict, coverage, failed_band }: RangeScores): boolean =>
  verdict === "too little data" || (!failed_band && Math.abs(coverage[BAND] - BAND / 100) > rules.bandLeeway);

const periodsOf = (horizon: number): string =>
  horizon < 5 ? "days" : horizon < 20 ? "weeks" : horizon < 120 ? "months" : "years";

/** What a pooled model's card says of this horizon, for when one symbol's days are too few. */
function overAllSymbols({ model }: SymbolContext, horizon: number): string[] {
  const record = scorecardOf(model.card);
  const range = record && record.symbols > 1 && scoresAt(record, horizon)?.range;
  return range ? [`Across ${plural(record.symbols, "symbol")}, ${heldInWords(range)}.`] : [];
}

function rangeInWords(context: SymbolContext, range: RangeScores, horizon: number): string[] {
  const [{ verdict, coverage, vs_walk }, { symbol }] = [range, context.prices];
  const held = `For ${symbol}, ${heldInWords(range)}`;
  if (verdict === "too narrow" || verdict === "too wide") return [`${held}, so they are ${verdict}.`];
  if (isTooShort(range)) {
    const pooled = overAllSymbols(context, horizon);
    const own = pooled.length ? `For ${symbol} alone it is ${formatPercent(coverage[BAND])}` : held;
    return [...pooled, `${own}, but there are too few ${periodsOf(horizon)} to be sure.`];
  }
  const accuracy = `They have been ${accuracyInWords(verdict === "no different" ? 1 : vs_walk)}.`;
  return context.model.name === "walk" ? [`${held}.`] : [`${held}.`, accuracy];
}

function noRecord({ model: { card }, prices }: SymbolContext, horizon: number): string {
  return card.cutoff && dayOf(card.cutoff) >= prices.days[prices.days.length - 1 - horizon]
    ? `No fair record for ${prices.symbol} yet: the model learned from prices up to ${formatDay(dayOf(card.cutoff))}, and only later days count.`
    : `No record for ${prices.symbol} yet: there are too few days to check a forecast against.`;
}

/**
 * Sentences on one horizon, of which the first two stand alone. A range that has failed leads, at whatever
 * horizon it did. Otherwise, if this symbol's record is too short, the record over all symbols does.
 */
export function verdictOf(context: SymbolContext, scorecard: Scorecard, horizon: number): string[] {
  const [scores, failed] = [scoresAt(scorecard, horizon), worstFailure(scorecard)];
  const sentences = failed ? failureInWords(failed) : [];
  if (!scores) return [...sentences, ...overAllSymbols(context, horizon), noRecord(context, horizon)];
  const { range, direction } = scores;
  if (range && scores !== failed) {
    const [first, ...rest] = rangeInWords(context, range, horizon);
    const ahead = `${plural(horizon, "day")} ahead, ${first[0].toLowerCase()}${first.slice(1)}`;
    sentences.push(failed ? ahead : first, ...rest);
  }
  return [...sentences, DIRECTION[direction.verdict] ?? ""];
}
