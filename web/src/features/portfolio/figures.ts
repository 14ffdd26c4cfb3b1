/** All that the page says of one set of stakes. A what-if works these out again, and nothing else. */
import { type Stake, totalOf } from "./risk/assets";
import { CRASHES, type Replay, replay, type Stretch, worstStretch } from "./risk/crashes";
import type { Simulation } from "./risk/losses";
import { type Outlook, outlookOf } from "./risk/outlook";
import type { Past } from "./risk/past";

export const WORST_STRETCH = "Their own worst stretch";

/** What the assets may do and have done, whatever is staked on them. */
export interface Scenarios extends Simulation {
  past: Past;
}

export interface Crash extends Stretch, Replay {
  name: string;
}

export interface Figures extends Outlook {
  stakes: Stake[];
  total: number;
  crashes: Crash[];
}

export function figuresOf(scenarios: Scenarios, stakes: Stake[], horizon: number): Figures {
  const worst = worstStretch(scenarios.past, stakes);
  const stretches = worst ? [...CRASHES, { name: WORST_STRETCH, ...worst }] : CRASHES;
  return {
    ...outlookOf(scenarios, stakes, horizon),
    stakes,
    total: totalOf(stakes),
    crashes: stretches.map((stretch) => ({ ...stretch, ...replay(scenarios.past, stakes, stretch) })),
  };
}
