import type { Security } from "./security";

/** Before the header of a column that holds no price, so that it can't be taken for one. */
export const OTHER = "other:";

/** One thing that cleaning did or noticed. */
export interface Repair {
  kind: string;
  date: string;
  message: string;
  /** The evidence allowed another reading, so the message belongs beside the forecast. */
  doubtful: boolean;
  /** For a jump, the split that it was weighed as. */
  ratio?: number;
}

/**
 * One symbol's cleaned daily bars, oldest first. `close` is as quoted, and `open`, `high`, `low` and
 * `volume` are on its scale; `adjClose` is what models see. Both closes are positive in every row. Any
 * other value may be NaN, for unknown.
 */
export interface Prices {
  symbol: string;
  security: Security;
  source: string;
  repairs: Repair[];
  /** Days since 1970-01-01. */
  days: Int32Array;
  open: Float64Array;
  high: Float64Array;
  low: Float64Array;
  close: Float64Array;
  adjClose: Float64Array;
  volume: Float64Array;
  /** The file's other columns of numbers by header, row for row. A model may take some. */
  otherColumns?: Record<string, Float64Array>;
  /** How each model's published forecasts have done, from the publisher's ledger. */
  liveRecord?: LiveStanding[];
}

/** Enough of the prices to know their trading days, past and coming. */
export interface Dated {
  days: Int32Array;
  security: Pick<Security, "exchange">;
}

/** Every array of the prices, each with a value for each day. */
export function columnsOf({ days, open, high, low, close, adjClose, volume, otherColumns = {} }: Prices) {
  return [days, open, high, low, close, adjClose, volume, ...Object.values(otherColumns)];
}

export interface LiveStanding {
  model: string;
  since: string;
  recorded: number;
  drift: "too narrow" | "too wide" | null;
  horizons: LiveScores[];
}

/** Once there is an outcome: the first two for a model that gives ranges, the last two for a classifier. */
export interface LiveScores {
  horizon: number;
  forecasts: number;
  vs_walk?: number | null;
  coverage?: Record<string, number> | null;
  accuracy?: number;
  past_accuracy?: number;
}

/** An index, a rate or a score, which a model may see beside the prices. */
export interface ExtraSeries {
  name: string;
  calendar: string;
  days: Int32Array;
  value: Float64Array;
  volume: Float64Array;
}
