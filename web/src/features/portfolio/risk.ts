/** From each holding's forecast to the total's. All amounts are in one currency. */
import contract from "@spec/contract.json";
import { horizons } from "@spec/judge.json";
import { returnAtScore } from "../../forecasts/distribution";
import { mean } from "../../support/matrices";
import { DRAWS, drawRanks, scoreOfRank } from "./copula";
import { commonReturns, countBelow, type History } from "./history";

/** The confidence, in percent, of the shortfall that is shared out among the holdings. */
export const MAIN_LEVEL = 95;
const LEVELS = [MAIN_LEVEL, 99];
const SCORES = Float64Array.from({ length: DRAWS }, (_, rank) => scoreOfRank(rank, DRAWS));

/** A holding, with its history up to the day that it is forecast from. */
export interface Position extends History {
  /** Negative for a short. */
  value: number;
  /** (days ahead, levels) as log returns. */
  quantiles: Float32Array;
}

export interface Risk {
  horizon: number;
  /** The change in the total in each draw, lowest first. */
  changes: Float64Array;
  /** Losses are positive. */
  tails: { level: number; valueAtRisk: number; shortfall: number }[];
  /** Each position's average loss in the draws behind the main shortfall. They add up to it. */
  parts: number[];
}

export interface Simulation {
  /** The common days that the correlations come from, and how many of them each return covers. */
  days: Int32Array;
  span: number;
  risks: Risk[];
}

/** The change in the total that this share of the draws falls under. */
export function changeAt({ changes }: Pick<Risk, "changes">, chance: number): number {
  const above = Math.round(chance * DRAWS);
  return (changes[above - 1] + changes[above]) / 2;
}

export const chanceOfLoss = ({ changes }: Risk): number => countBelow(changes, 0) / DRAWS;

const tradesEveryDay = ({ days }: History): boolean =>
  days[days.length - 1] - days[days.length - contract.minRows] < contract.minRows + 3;

/** A position's change at each rank. `days` of its own may run past its forecast, which then widens as √time. */
function changesByRank({ value, quantiles }: Position, days: number): Float64Array {
  const known = Math.min(days, contract.defaultHorizon);
  const width = contract.levels.length;
  const ahead = quantiles.subarray((known - 1) * width, known * width);
  const widening = Math.sqrt(days / known);
  return SCORES.map((score) => value * Math.expm1(widening * returnAtScore(ahead, score)));
}

function riskOf(positions: Position[], ranks: Uint16Array[], horizon: number): Risk {
  // Beside shares, a coin lives through seven days for each five of theirs.
  const weekendDays = positions.every(tradesEveryDay) ? 0 : 2 * Math.floor(horizon / 5);
  const own = positions.map((position) =>
    changesByRank(position, horizon + (tradesEveryDay(position) ? weekendDays : 0)),
  );
  const totals = new Float64Array(DRAWS);
  ranks.forEach((rank, i) => {
    for (let draw = 0; draw < DRAWS; draw++) totals[draw] += own[i][rank[draw]];
  });
  const changes = totals.toSorted();
  const tailSize = (level: number) => (DRAWS * (100 - level)) / 100;
  const edge = changes[tailSize(MAIN_LEVEL) - 1];
  const worst: number[] = [];
  totals.forEach((total, draw) => total <= edge && worst.push(draw));
  return {
    horizon,
    changes,
    tails: LEVELS.map((level) => ({
      level,
      valueAtRisk: -changeAt({ changes }, 1 - level / 100),
      shortfall: -mean([...changes.subarray(0, tailSize(level))]),
    })),
    parts: ranks.map((rank, i) => -mean(worst.map((draw) => own[i][rank[draw]]))),
  };
}

/** The same positions, in the same order, always give the same figures. */
export function simulate(positions: Position[], seed?: number): Simulation {
  const { days, span, returns } = commonReturns(positions);
  const ranks = drawRanks(returns, seed);
  return { days, span, risks: horizons.map((horizon) => riskOf(positions, ranks, horizon)) };
}
