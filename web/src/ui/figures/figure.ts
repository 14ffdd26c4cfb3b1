export interface Point {
  x: number;
  y: number;
}

interface Axes {
  xLabel: string;
  yLabel: string;
}

export type Drawing =
  | ({
      kind: "scatter";
      name: string;
      points: Point[];
      line: { name: string; from: Point; to: Point };
      x: [number, number];
      y: [number, number];
    } & Axes)
  | ({ kind: "curves"; first: number; series: [name: string, values: number[]][] } & Axes)
  | ({ kind: "confusion"; counts: number[][]; classes: string[] } & Axes)
  | { kind: "table"; headers: string[]; rows: string[][] };

/** A card that tfjs-vis draws in. Plain data, since it is sent to another page. */
export type Figure = Drawing & {
  title: string;
  /** What it shows, in words, under the title. */
  note: string;
  /** More for a screen reader, such as the numbers that are drawn. */
  spoken?: string;
  wide?: boolean;
};

export interface Scene {
  figures: Figure[];
  theme: string;
}
