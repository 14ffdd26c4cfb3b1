/** What a price chart shows, as plain data. Days are counted from 1970-01-01, and rise. */
export interface Picture {
  bars: Bar[];
  style: "line" | "candles";
  /** Forecast ranges, widest first. */
  ranges: { day: number; bands: [low: number, high: number][] }[];
  lines: { points: Point[]; token: string; dashed?: boolean }[];
}

export interface Point {
  day: number;
  value: number;
}

/** `open`, `high`, `low` and `volume` are NaN where unknown. */
export interface Bar {
  day: number;
  open: number;
  high: number;
  low: number;
  close: number;
  volume: number;
}

export interface Mark extends Point {
  shape: "circle" | "arrowUp" | "arrowDown";
  token: string;
}
