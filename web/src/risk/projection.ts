/** Project the total to a day ahead: its range on each day, and the odds of a loss on the way. */
import contract from "@spec/contract.json";
import { quantilesAt } from "../forecasts/forecast";
import { dailyQuantiles } from "../forecasts/dailyQuantiles";
import { touchOdds } from "../forecasts/touches";
import { countBelow } from "../support/sorted";
import { grossOf, type Position } from "./assets";
import { changeAt, type Risk, riskAt, type Simulation } from "./losses";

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

/** The chances of being down or up by `amount` or more: on the last day, and at some close by then. */
export function chancesOf({ risk, fan, gross }: Projection, side: "down" | "up", amount: number) {
  const { changes, horizon } = risk;
  const change = side === "down" ? -amount : amount;
  const below = countBelow(changes, change) / changes.length;
  const atEnd = side === "down" ? below : 1 - below;
  if (changes[0] === changes.at(-1)) return { atEnd, onTheWay: atEnd };
  // The odds of a touch go by ranks, so shares of the gross serve as log returns, even for a total below zero.
  const touch = touchOdds(dailyQuantiles(fan, CLOSES_ONLY), Math.exp(change / gross), horizon) || 0;
  return { atEnd, onTheWay: amount > 0 ? Math.max(touch, atEnd) : 1 };
}
