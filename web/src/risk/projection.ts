/** Project the total to a day ahead: its range on each day, and the odds of a loss on the way. */
import contract from "@spec/contract.json";
import { quantilesAt } from "../forecasts/forecast";
import { dailyQuantiles } from "../forecasts/dailyQuantiles";
import { touchOdds } from "../forecasts/touches";
import { countBelow } from "../support/sorted";
import { grossOf, type Position } from "./assets";
import { chanceAtEnd, changeAt, type Risk, riskAt, type Simulation } from "./losses";

/** The total is drawn on these days of the way, and the days between follow as any forecast's do. */
const WAYPOINTS = [1, 20, 80];
const [ONE, UNKNOWN] = [Float64Array.of(1), Float64Array.of(NaN)];
/** A total has closes, but no highs and lows. */
const CLOSES_ONLY = { open: UNKNOWN, high: UNKNOWN, low: UNKNOWN, close: ONE, adjClose: ONE };

export interface Projection {
  /** On the last day. */
  risk: Risk;
  /** For each day ahead, the quantiles of the change in the total, as shares of `gross`. */
  fan: number[][];
  gross: number;
}

export function projectionOf(simulation: Simulation, positions: Position[], horizon: number): Projection {
  const horizons = [...WAYPOINTS.filter((day) => day < horizon), horizon];
  const risks = horizons.map((day) => riskAt(simulation, positions, day));
  const gross = grossOf(positions) || 1;
  const quantiles = risks.flatMap((risk) => contract.levels.map((level) => changeAt(risk, level) / gross));
  const said = { output: "quantiles" as const, origins: [0], horizons, values: Float64Array.from(quantiles) };
  const fan = Array.from({ length: horizon }, (_, day) => quantilesAt(said, day + 1));
  return { risk: risks[risks.length - 1], fan, gross };
}

/**
 * The chance that some day's close has changed by this much. The odds of a touch go by ranks, so shares of
 * the gross serve as well as log returns, and a total below zero is no obstacle.
 */
function chanceOfTouch({ risk, fan, gross }: Projection, change: number): number {
  if (risk.changes[0] === risk.changes.at(-1)) return 0;
  return touchOdds(dailyQuantiles(fan, CLOSES_ONLY), Math.exp(change / gross), risk.horizon) || 0;
}

/** The chance that some day's close is down by `loss`. */
export const chanceOnTheWay = (projection: Projection, loss: number): number =>
  Math.max(chanceOfTouch(projection, -loss), chanceAtEnd(projection.risk, loss));

/** The chances of being up by `gain` or more: on the last day, and at some close by then. */
export function chancesOfGain(projection: Projection, gain: number): { atEnd: number; onTheWay: number } {
  const { changes } = projection.risk;
  const atEnd = 1 - countBelow(changes, gain) / changes.length;
  return { atEnd, onTheWay: gain > 0 ? Math.max(chanceOfTouch(projection, gain), atEnd) : 1 };
}
