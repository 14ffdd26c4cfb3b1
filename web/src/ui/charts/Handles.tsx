import { useLayoutEffect, useRef } from "preact/hooks";
import type { Level } from "./picture";
import type { PriceChart } from "./PriceChart";

const KEY_STEPS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 };

function Handle({ chart, level }: { chart: PriceChart; level: Level }) {
  const { label, value, text, remark, step, token, onMove, onSettle } = level;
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
      class={`handle ${token}-tone`}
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
    >
      {label} <b>{text}</b> <small>{remark}</small>
    </div>
  );
}

/** A grip on each level's line, for a finger, a mouse or the arrow keys. */
export function Handles({ chart, levels }: { chart: PriceChart; levels: Level[] }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // Set outside a render, since the chart moves them on every frame of a zoom.
    chart.onLayout = () => {
      const handles = [...(box.current?.children ?? [])] as HTMLElement[];
      const heights = levels.map(({ value }) => chart.heightOf(value));
      handles.forEach((handle, i) => {
        const isCrowded = i > 0 && Math.abs(heights[i] - heights[i - 1]) < handle.offsetHeight;
        handle.style.translate = `${isCrowded ? handles[i - 1].offsetWidth + 4 : 0}px calc(${heights[i]}px - 50%)`;
      });
    };
    chart.showLevels(levels);
    chart.onLayout();
  });
  return (
    <div class="handles" ref={box}>
      {levels.map((level) => (
        <Handle key={level.label} chart={chart} level={level} />
      ))}
    </div>
  );
}
