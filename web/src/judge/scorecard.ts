/** A model's track record, as `score` works it out and as a card stores it. Shares run from 0 to 1. */
import rules from "@spec/judge.json";
import { reachOf } from "../forecasts/forecast";

/** Only ranges can be too narrow or too wide. That comes before any comparison with a baseline. */
export type Verdict = "too narrow" | "too wide" | "better" | "no different" | "worse" | "too little data";

export interface TTest {
  verdict: Verdict;
  p_value: number | null;
  /** How many origins, one horizon apart, the verdict rests on. */
  origins: number;
}

export interface RangeScores extends TTest {
  /** The band, in percent, that is too narrow or too wide. Cards of format 1 lack it. */
  failed_band?: number | null;
  loss: number;
  walk_loss: number;
  /** Pinball loss over the random walk's: under 1 is better. Null if the price never moved. */
  vs_walk: number | null;
  /** The share of outcomes inside each band, by its percent: "50", "80" and "90". */
  coverage: Record<string, number>;
  /** The share of outcomes at or under each of the contract's levels. */
  calibration: number[];
}

/** The median's errors beside the last price's. MAPE is in percent; MAE and RMSE are null over many symbols. */
export interface MedianScores {
  vs_last: number | null;
  mae: number | null;
  rmse: number | null;
  mape: number;
  last_mae: number | null;
  last_rmse: number | null;
  last_mape: number;
}

/** Down, flat and up, beside their past shares. */
export interface OddsScores {
  log_loss: number;
  past_log_loss: number;
  accuracy: number;
  past_accuracy: number;
  /** Counts: a row for what happened and a column for what was called likeliest, each down, flat, up. */
  confusion: number[][];
}

/** Up against down, on the outcomes that were not flat. The scores are null if there were none. */
export interface DirectionScores extends TTest {
  moves: number;
  accuracy: number | null;
  past_accuracy: number | null;
  log_loss: number | null;
  past_log_loss: number | null;
}

/** The share of days that moved over twice an ordinary day's volatility, among those called big and the others. */
export interface BigDayScores {
  called: number;
  right: number | null;
  others_big: number | null;
}

/** The prices whose odds of a touch were near some percentage. */
export interface TouchBand {
  count: number;
  /** The mean of those odds, and the share that were touched. */
  said: number;
  touched: number;
}

/** Touch odds against real highs and lows, beside a normal walk at 20-day volatility. */
export interface TouchScores extends TTest {
  /** The origins tried, which lie one horizon apart, or five days. Each has six prices. */
  forecasts: number;
  brier: number;
  calculator_brier: number;
  /** Under 1 is better. Null if the price never moved. */
  vs_calculator: number | null;
  /** By percentage: "10", "25" and "50", less any that no odds were near. */
  calibration: Record<string, TouchBand>;
  calculator_calibration: Record<string, TouchBand>;
}

export interface HorizonScores {
  horizon: number;
  forecasts: number;
  /** Null, like `median`, for a model that gives only odds. */
  range: RangeScores | null;
  median: MedianScores | null;
  odds: OddsScores;
  direction: DirectionScores;
  /** Only from a model that says which days will be big. */
  big_days?: BigDayScores;
  /** From a model that gives ranges. */
  touch?: TouchScores;
}

export interface Scorecard {
  format: number;
  model: string;
  cutoff: string | null;
  symbols: number;
  /** The first and the last origin that were scored. */
  from: string | null;
  to: string | null;
  /** The scored horizons within the model's reach, less any at which no outcome is known yet. */
  horizons: HorizonScores[];
}

/** The horizons at which a model is scored. */
export const recordHorizons = (model: { horizons: number[] }): number[] =>
  [...rules.horizons, ...rules.farHorizons].filter((horizon) => horizon <= reachOf(model));

/** The scores of the horizon whose band failed by most, too narrow before too wide. */
export function worstFailure({ horizons }: Scorecard): HorizonScores | undefined {
  const shortfall = ({ range }: HorizonScores) => {
    const gap = range?.failed_band ? range.failed_band / 100 - range.coverage[range.failed_band] : 0;
    return gap > 0 ? 1 + gap : -gap;
  };
  return horizons.filter(shortfall).toSorted((a, b) => shortfall(b) - shortfall(a))[0];
}
