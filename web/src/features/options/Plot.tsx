import type { ComponentChildren } from "preact";
import { ticksWithin } from "../../ui/charts/ticks";
import { formatQuantity } from "../../ui/format";

export type Range = [low: number, high: number];

/** Where a value lies in its range, from 0 to 100. */
export const percentIn = ([low, high]: Range, value: number): number => (100 * (value - low)) / (high - low);

interface Props {
  label: string;
  prices: Range;
  values: Range;
  /** The price now, which is marked. */
  start: number;
  formatValue: (value: number) => string;
  /** Shapes in a square of 100, with the values rising upwards. They are stretched to fill the plot. */
  children: ComponentChildren;
  /** Is told the price under the pointer, or nothing once that has left. */
  onPoint?: (price?: number) => void;
}

/** A small chart of something against the share's price. */
export function Plot({ label, prices, values, start, formatValue, children, onPoint }: Props) {
  function point({ clientX, currentTarget }: PointerEvent) {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    onPoint?.(prices[0] + Math.min(Math.max((clientX - left) / width, 0), 1) * (prices[1] - prices[0]));
  }
  const now = `${percentIn(prices, start)}%`;
  return (
    <svg
      class="price-plot"
      role="img"
      aria-label={label}
      onPointerDown={point}
      onPointerMove={point}
      onPointerLeave={({ pointerType }) => pointerType === "mouse" && onPoint?.()}
      onPointerCancel={() => onPoint?.()}
    >
      {ticksWithin(...values, 5).map((tick, i) => {
        const y = `${100 - percentIn(values, tick)}%`;
        return <line key={i} class={tick ? "rule" : "zero"} x2="100%" y1={y} y2={y} />;
      })}
      <line class="now" x1={now} x2={now} y2="100%" />
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        <g transform="matrix(1 0 0 -1 0 100)">{children}</g>
      </svg>
      {ticksWithin(...values, 5).map((tick, i) => (
        <text key={i} y={`${100 - percentIn(values, tick)}%`} dy="-4">
          {formatValue(tick)}
        </text>
      ))}
      <text x={now} dy="-4" text-anchor="middle">
        Now
      </text>
      {ticksWithin(...prices, 6)
        .filter((tick) => Math.abs(percentIn(prices, tick) - 50) < 47)
        .map((tick, i) => (
          <text key={i} x={`${percentIn(prices, tick)}%`} y="100%" dy="16" text-anchor="middle">
            {formatQuantity(tick)}
          </text>
        ))}
    </svg>
  );
}
