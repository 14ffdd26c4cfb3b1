import type { Odds } from "../../forecasts/distribution";
import type { Verdict } from "../../judge/scorecard";

/** Odds nearer than this are called even. */
const EVEN = 0.05;

/** Drift alone tilts the odds, so a tilt is a call only from a model whose record shows skill at direction. */
export function directionInWords([down, , up]: Odds, skill?: Verdict): string {
  if (Math.abs(up - down) < EVEN) return "A rise is about as likely as a fall.";
  const isUp = up > down;
  if (skill === "better")
    return `The model finds a ${isUp ? "rise" : "fall"} likelier than a ${isUp ? "fall" : "rise"}.`;
  return isUp
    ? "Prices tend to rise over time. This is not a buy signal."
    : "The model has shown no skill at calling a fall. This is not a sell signal.";
}
