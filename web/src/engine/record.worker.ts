import rules from "@spec/judge.json";
import { expose } from "comlink";
import type { Prices } from "../prices/prices";
import { covered, firstUnseenRow, type Forecasts, outcomesOf, score } from "../judge/scores";

const judge = {
  firstUnseenRow,
  score: (prices: Prices, forecasts: Forecasts) => ({
    scorecard: score(prices, forecasts),
    outcomes: Object.fromEntries(
      rules.horizons.map((horizon) => [
        horizon,
        outcomesOf(prices, forecasts, horizon).map((outcome) => ({
          origin: outcome.origin,
          logReturn: outcome.logReturn,
          missed: outcome.quantiles.length > 0 && !covered(outcome, 90),
        })),
      ]),
    ),
  }),
};

export type Judge = typeof judge;
expose(judge);
