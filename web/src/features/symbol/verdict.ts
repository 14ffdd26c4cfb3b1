import rules from "@spec/judge.json";
import type { Subject } from "./subject";
import type { HorizonScores, Scorecard, Verdict } from "../../judge/scorecard";
import { dayOf, formatDay, formatPercent } from "../../ui/format";

const RANGE: Record<Verdict, string> = {
  better: ", and have beaten a random walk's",
  "no different": ", and have been about as good as a random walk's",
  worse: ", and have done worse than a random walk's",
  "too little data": "",
};

const DIRECTION: Record<Verdict, string> = {
  better: "It has shown some skill at direction.",
  "no different": "It has shown no skill at direction.",
  worse: "At direction it has done worse than a coin toss.",
  "too little data": "The record is too short to show skill at direction.",
};

/** The horizon that is scored and nearest to `days`. */
export const scoredHorizon = (days: number): number =>
  rules.horizons.reduce((best, next) => (Math.abs(next - days) < Math.abs(best - days) ? next : best));

export const scoresAt = (scorecard: Scorecard, horizon: number): HorizonScores | undefined =>
  scorecard.horizons.find((scores) => scores.horizon === horizon);

/** The track record in plain words. */
export function verdictOf({ model, prices }: Subject, scores?: HorizonScores): string {
  if (!scores) {
    const { cutoff } = model.card;
    return cutoff && dayOf(cutoff) >= prices.days[prices.days.length - 2]
      ? `No fair record yet: the model learned from prices up to ${formatDay(dayOf(cutoff))}, and only later days count.`
      : "No record yet: there are too few days to check a forecast against.";
  }
  const { range, direction } = scores;
  const comparison = range && model.name !== "walk" ? RANGE[range.verdict] : "";
  const ranges =
    range && `The 80% ranges have held ${formatPercent(range.coverage[80])} of the time${comparison}. `;
  return `${ranges ?? ""}${DIRECTION[direction.verdict]}`;
}
