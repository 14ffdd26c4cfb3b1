import { expose } from "comlink";
import { covered, firstUnseenRow, type Forecasts, outcomesOf } from "../judge/outcomes";
import { scorecardFrom } from "../judge/scores";
import type { Prices } from "../prices/prices";

const judge = {
  firstUnseenRow,
  score(prices: Prices, forecasts: Forecasts) {
    const byHorizon = outcomesOf(prices, forecasts);
    const outcomes = byHorizon.map(({ horizon, outcomes }) => {
      const brief = outcomes.map((outcome) => ({
        origin: outcome.origin,
        logReturn: outcome.logReturn,
        missed: outcome.quantiles.length > 0 && !covered(outcome, 90),
      }));
      return [horizon, brief] as const;
    });
    return { scorecard: scorecardFrom(prices, forecasts, byHorizon), outcomes: Object.fromEntries(outcomes) };
  },
};

export type Judge = typeof judge;
expose(judge);
