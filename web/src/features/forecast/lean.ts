import type { Odds } from "../../forecasts/distribution";
import type { Verdict } from "../../judge/scorecard";

/** Odds nearer than this are called even. */
const EVEN = 0.05;

/** Drift alone tilts the odds, so a tilt is a call only from a model whose record shows skill at direction. */
export function leanOf([down, , up]: Odds, direction?: Verdict): string {
  if (Math.abs(up - down) < EVEN) return "A rise is about as likely as a fall.";
  const [more, less] = up > down ? ["rise", "fall"] : ["fall", "rise"];
  return direction === "better"
    ? `The model finds a ${more} likelier than a ${less}.`
    : `The tilt to a ${more} is no call on direction: drift alone gives one.`;
}
