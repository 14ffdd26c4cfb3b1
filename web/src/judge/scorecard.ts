/** A model's track record, as `score` works it out and as a card stores it. Shares run from 0 to 1. */

export type Verdict = "better" | "no different" | "worse" | "too little data";

export interface Judged {
  verdict: Verdict;
  p_value: number | null;
  /** How many origins, one horizon apart, the verdict rests on. */
  origins: number;
}

export interface RangeScores extends Judged {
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
export interface DirectionScores extends Judged {
  moves: number;
  accuracy: number | null;
  past_accuracy: number | null;
  log_loss: number | null;
  past_log_loss: number | null;
}

export interface HorizonScores {
  horizon: number;
  forecasts: number;
  /** Null, like `median`, for a model that gives only odds. */
  range: RangeScores | null;
  median: MedianScores | null;
  odds: OddsScores;
  direction: DirectionScores;
}

export interface Scorecard {
  format: number;
  model: string;
  cutoff: string | null;
  symbols: number;
  /** The first and the last origin that were scored. */
  from: string | null;
  to: string | null;
  /** 1, 5 and 20 days, less any at which no outcome is known yet. */
  horizons: HorizonScores[];
}
