/** What a price chart shows, as plain data. Days are counted from 1970-01-01, and rise. */
export interface ChartData {
  bars: Bar[];
  style: "line" | "candles";
  /** Forecast ranges, widest first. */
  ranges: { day: number; bands: [low: number, high: number][] }[];
  lines: { points: Point[]; token: string; dashed?: boolean }[];
  /** Days that are pointed out by name. */
  flags?: { day: number; label: string }[];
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

/** A price that is drawn across the chart, and that the user can move. */
export interface PriceLine {
  label: string;
  value: number;
  text: string;
  /** Shown while it is being moved, when the rest of the page may be out of sight. */
  remark: string;
  token: "accent" | "up" | "down";
  /** How far an arrow key moves it. */
  step: number;
  onMove: (value: number) => void;
  /** The user has let go. */
  onSettle: () => void;
}
