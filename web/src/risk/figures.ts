/** Work out every figure of one set of positions. A what-if repeats this step, and no other. */
import rules from "@spec/risk.json";
import { type Position, totalOf } from "./assets";
import { CRASHES, ownDays, type Replay, replay, type Stretch, worstStretch } from "./crashes";
import type { Simulation } from "./losses";
import type { Past } from "./past";
import { type Projection, projectionOf } from "./projection";

export const WORST_STRETCH = rules.worstStretch.name;

/** What the assets may do and have done, however much of each is held. */
export interface Scenarios extends Simulation {
  past: Past;
}

export interface Figures extends Projection {
  positions: Position[];
  total: number;
  crashes: (Stretch & Replay & { name: string })[];
  /** The days in which the worst stretch was looked for. */
  searched?: Stretch;
}

/** To compare two sets of positions, give the second the days that were `searched` for the first. */
export function figuresOf(
  scenarios: Scenarios,
  positions: Position[],
  horizon: number,
  searched = ownDays(scenarios.past, positions),
): Figures {
  const worst = worstStretch(scenarios.past, positions, searched);
  const stretches = worst ? [...CRASHES, { name: WORST_STRETCH, ...worst }] : CRASHES;
  return {
    ...projectionOf(scenarios, positions, horizon),
    positions,
    searched,
    total: totalOf(positions),
    crashes: stretches.map((stretch) => ({ ...stretch, ...replay(scenarios.past, positions, stretch) })),
  };
}
