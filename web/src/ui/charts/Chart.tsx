import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Prices } from "../../prices/prices";
import { theme } from "../theme";
import { Problem } from "../Problem";
import { useAsync } from "../useAsync";
import { Handles } from "./Handles";
import type { Bar, PriceLine, Mark, ChartData } from "./chartData";
import type { PriceChart } from "./PriceChart";
import "./chart.css";

/** It loads beside the engine, not before it. */
const library = import("./PriceChart");

interface Props {
  data: ChartData;
  marks?: Mark[];
  getPriceLines?: () => PriceLine[];
  /** The positions in sight, counted from the first bar. A new array resets the zoom. */
  frame: [from: number, to: number];
  /** What the chart shows, for those who can't see it. */
  label: string;
  /** The line above the chart: the figures under the crosshair, or else the key. */
  caption: (day: number | undefined) => ComponentChildren;
  handle?: RefObject<PriceChart | null>;
}

export function Chart({ data, marks, getPriceLines, frame, label, caption, handle }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const [day, setDay] = useState<number>();
  const { value: chart, error } = useAsync(async (signal) => {
    const { PriceChart } = await library;
    signal.throwIfAborted();
    const made = new PriceChart(element.current as HTMLElement, setDay);
    signal.addEventListener("abort", () => made.dispose());
    if (handle) handle.current = made;
    return made;
  }, []);
  useLayoutEffect(() => chart?.draw(data), [chart, data, theme.value]);
  useLayoutEffect(() => chart?.mark(marks ?? []), [chart, data, theme.value, marks]);
  useLayoutEffect(() => chart?.frame(...frame), [chart, data, theme.value, frame]);
  return (
    <figure>
      <figcaption class="chart-caption">{caption(day)}</figcaption>
      <div class="chart-frame">
        {error ? (
          <Problem error={error} />
        ) : (
          <div class="chart" ref={element} role="img" aria-label={label} />
        )}
        {chart && getPriceLines && <Handles chart={chart} getPriceLines={getPriceLines} />}
      </div>
    </figure>
  );
}

export function Key({ kind, children }: { kind: string; children: ComponentChildren }) {
  return <span class={`key ${kind}`}>{children}</span>;
}

/** The rows from `first` up to `end`, adjusted for splits and dividends, on the scale of row `anchor`'s close. */
export function adjustedBars(prices: Prices, first: number, end: number, anchor: number): Bar[] {
  const rescale = prices.close[anchor] / prices.adjClose[anchor];
  return Array.from(prices.days.subarray(first, end), (day, i) => {
    const row = first + i;
    const factor = (rescale * prices.adjClose[row]) / prices.close[row];
    const [open, high, low, close] = [prices.open, prices.high, prices.low, prices.close].map(
      (column) => column[row] * factor,
    );
    return { day, open, high, low, close, volume: prices.volume[row] / factor };
  });
}
