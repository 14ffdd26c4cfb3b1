/** All that the page says of one set of positions. A what-if works these out again, and nothing else. */
import { type Position, totalOf } from "./assets";
import { CRASHES, type Replay, replay, type Stretch, worstStretch } from "./crashes";
import type { Simulation } from "./losses";
import { type Projection, projectionOf } from "./projection";
import type { Past } from "./past";

export const WORST_STRETCH = "Their own worst stretch";

/** What the assets may do and have done, whatever is staked on them. */
export interface Scenarios extends Simulation {
  past: Past;
}

export interface Crash extends Stretch, Replay {
  name: string;
}

export interface Figures extends Projection {
  positions: Position[];
  total: number;
  crashes: Crash[];
}

export function figuresOf(scenarios: Scenarios, positions: Position[], horizon: number): Figures {
  const worst = worstStretch(scenarios.past, positions);
  const stretches = worst ? [...CRASHES, { name: WORST_STRETCH, ...worst }] : CRASHES;
  return {
    ...projectionOf(scenarios, positions, horizon),
    positions,
    total: totalOf(positions),
    crashes: stretches.map((stretch) => ({ ...stretch, ...replay(scenarios.past, positions, stretch) })),
  };
}
