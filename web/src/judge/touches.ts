/**
 * Score touch odds against real highs and lows, beside a calculator that uses recent volatility. The twin of
 * judge/touches.py, which says how the prices to try are chosen.
 */

import rules from "@spec/judge.json";
import spec from "@spec/touches.json";
import { normalChance } from "../forecasts/distribution";
import { quantilesAt, reachOf, type ModelOutputs } from "../forecasts/forecast";
import { type Bars, dailyQuantiles } from "../forecasts/dailyQuantiles";
import { touchOdds } from "../forecasts/touches";
import { mean } from "../support/matrices";
import type { TouchBand, TouchScores } from "./scorecard";
import { nonOverlapping, tTest, sampleDeviation } from "./verdicts";

/** A day. A price that never moved is tried a hair away, which the calculator too then rules out. */
const LEAST_VOLATILITY = 1e-6;
const Z_SCORES = spec.judgedZScores.flatMap((z) => [-z, z]);

/** What was said of one price, and whether it was touched: 0 or 1. */
interface Touch {
  said: number;
  calculator: number;
  touched: number;
}
type Forecaster = "said" | "calculator";

/**
 * Score the touch odds. `known` are the origins whose next `horizon` days have closed. Only separate periods
 * among them are tried.
 */
export function touchScores(
  bars: Bars,
  said: ModelOutputs,
  known: { origin: number }[],
  horizon: number,
): TouchScores {
  const origins = nonOverlapping(known, Math.max(horizon, spec.judgedEvery));
  const days = Array.from(
    { length: Math.max(horizon, Math.min(spec.leastDays, reachOf(said))) },
    (_, i) => i + 1,
  );
  const returns = bars.adjClose.subarray(1).map((close, row) => Math.log(close / bars.adjClose[row]));
  const byOrigin = origins.map(({ origin }) => {
    const index = said.origins.indexOf(origin);
    const quantiles = days.map((day) => quantilesAt(said, day, index));
    const daily = dailyQuantiles(quantiles, bars, origin);
    const volatilityOver = (window: number) =>
      sampleDeviation(returns.subarray(Math.max(0, origin - window), origin));
    const usual = Math.max(volatilityOver(rules.walkWindow), LEAST_VOLATILITY) * Math.sqrt(horizon);
    const recent =
      Math.max(volatilityOver(spec.calculatorWindow), LEAST_VOLATILITY ** 2) * Math.sqrt(horizon);
    const [lowest, highest] = extremesAfter(bars, origin, horizon, daily.closesOnly);
    return Z_SCORES.map((z) => z * usual).map((barrier) => ({
      said: touchOdds(daily, daily.close * Math.exp(barrier), horizon),
      calculator: 2 * normalChance(-Math.abs(barrier) / recent),
      touched: Number(barrier < 0 ? lowest <= barrier : highest >= barrier),
    }));
  });
  const touches = byOrigin.flat();
  const [brier, calculator_brier] = [brierOf(touches, "said"), brierOf(touches, "calculator")];
  return {
    forecasts: origins.length,
    brier,
    calculator_brier,
    vs_calculator: calculator_brier ? brier / calculator_brier : null,
    calibration: calibration(touches, "said"),
    calculator_calibration: calibration(touches, "calculator"),
    ...tTest(byOrigin.map((each) => brierOf(each, "said") - brierOf(each, "calculator"))),
  };
}

/** The lowest and the highest adjusted log return on the way. */
function extremesAfter(bars: Bars, origin: number, horizon: number, closesOnly: boolean) {
  const moves: number[] = [];
  for (let row = origin + 1; row <= origin + horizon; row++) {
    const close = bars.close[row];
    const seen = closesOnly ? [close] : [close, bars.low[row], bars.high[row]].filter((price) => price > 0);
    moves.push(
      ...seen.map((price) => Math.log(((price / close) * bars.adjClose[row]) / bars.adjClose[origin])),
    );
  }
  return [Math.min(...moves), Math.max(...moves)];
}

function brierOf(touches: Touch[], forecaster: Forecaster): number {
  return mean(touches.map((touch) => (touch[forecaster] - touch.touched) ** 2));
}

function calibration(touches: Touch[], forecaster: Forecaster): Record<string, TouchBand> {
  const bands = Object.entries(spec.judgedBands).flatMap(([near, [from, to]]) => {
    const inside = touches.filter((touch) => touch[forecaster] >= from && touch[forecaster] < to);
    const [said, touched] = [forecaster, "touched" as const].map((part) =>
      mean(inside.map((touch) => touch[part])),
    );
    return inside.length ? [[near, { count: inside.length, said, touched }] as const] : [];
  });
  return Object.fromEntries(bands);
}
