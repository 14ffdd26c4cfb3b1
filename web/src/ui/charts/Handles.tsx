import { useLayoutEffect, useRef } from "preact/hooks";
import type { PriceLine } from "./chartData";
import type { PriceChart } from "./PriceChart";

const KEY_STEPS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 };
/** In pixels, as in chart.css. */
const [GRIP_HEIGHT, GRIP_GAP] = [26, 4];

function Handle({ chart, priceLine }: { chart: PriceChart; priceLine: PriceLine }) {
  const { label, value, text, remark, step, onMove, onSettle } = priceLine;
  /** How far below the line the pointer took hold. */
  const grip = useRef<number>(undefined);

  function onPointerDown(event: PointerEvent) {
    const handle = event.currentTarget as HTMLElement;
    handle.setPointerCapture(event.pointerId);
    handle.focus({ preventScroll: true });
    grip.current = event.clientY - chart.heightOf(value);
    chart.holdScale(true);
  }

  function onLostPointerCapture() {
    grip.current = undefined;
    chart.holdScale(false);
    onSettle();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!KEY_STEPS[event.key]) return;
    event.preventDefault();
    onMove(value + KEY_STEPS[event.key] * step);
  }

  return (
    <div
      class="handle"
      role="slider"
      tabIndex={0}
      aria-label={`${label} on the chart`}
      aria-orientation="vertical"
      aria-valuenow={value}
      aria-valuemin={0}
      aria-valuemax={2 * value}
      aria-valuetext={`${text}, ${remark}`}
      {...{ onPointerDown, onLostPointerCapture, onKeyDown }}
      onPointerMove={({ clientY }) =>
        grip.current !== undefined && onMove(chart.priceAt(clientY - grip.current))
      }
      onKeyUp={onSettle}
      onBlur={onSettle}
    >
      {label} <b>{text}</b> <small>{remark}</small>
    </div>
  );
}

/** Put each line at its price. A grip that would cover the one before it moves aside. */
function layOut(chart: PriceChart, lines: HTMLElement[], priceLines: PriceLine[]): void {
  const { width, height } = chart.paneSize();
  const heights = priceLines.map(({ value }) => chart.heightOf(value));
  const grips = lines.map((line) => line.firstElementChild as HTMLElement);
  lines.forEach((line, i) => {
    const isCrowded = Math.abs(heights[i] - heights[i - 1]) < GRIP_HEIGHT;
    const isInSight = heights[i] > 0 && heights[i] < height;
    grips[i].style.left = `${isCrowded ? grips[i - 1].offsetWidth + GRIP_GAP : 0}px`;
    line.style.width = `${isInSight ? width : 0}px`;
    line.style.setProperty("--depth", `${heights[i]}px`);
  });
}

/**
 * Draws each price line, with a grip for a finger, a mouse or the arrow keys. They lie over the chart's
 * canvas, so that moving one draws nothing anew. `getPriceLines` is called here, so only this follows a drag.
 */
export function Handles({ chart, getPriceLines }: { chart: PriceChart; getPriceLines: () => PriceLine[] }) {
  const box = useRef<HTMLDivElement>(null);
  const priceLines = getPriceLines();
  useLayoutEffect(() => {
    // Set outside a render, since the chart moves them on every frame of a zoom.
    chart.onLayout = () => layOut(chart, [...(box.current?.children ?? [])] as HTMLElement[], priceLines);
    chart.keepInSight(priceLines);
    chart.onLayout();
  });
  return (
    <div ref={box}>
      {priceLines.map((priceLine) => (
        <div key={priceLine.label} class={`price-line ${priceLine.token}-tone`}>
          <Handle chart={chart} priceLine={priceLine} />
        </div>
      ))}
    </div>
  );
}
