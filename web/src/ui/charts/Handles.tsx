import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PriceLine } from "./chartData";
import type { PriceChart } from "./PriceChart";
import { keptApart } from "./ticks";

const KEY_STEPS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 };
/** In pixels: a tag's height in chart.css, and a gap. */
const TAG_ROOM = 34;
const TONES = { accent: "info", up: "good", down: "bad" };

function Handle({ chart, priceLine }: { chart: PriceChart; priceLine: PriceLine }) {
  const { label, value, text, remark, step, onMove, onSettle } = priceLine;
  /** How far below the line the pointer took hold. */
  const [grip, setGrip] = useState<number>();

  function onPointerDown(event: PointerEvent) {
    const handle = event.currentTarget as HTMLElement;
    handle.setPointerCapture(event.pointerId);
    handle.focus({ preventScroll: true });
    setGrip(event.clientY - chart.heightOf(value));
    chart.holdScale(true);
  }

  function onLostPointerCapture() {
    setGrip(undefined);
    chart.holdScale(false);
    onSettle();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!KEY_STEPS[event.key]) return;
    event.preventDefault();
    onMove(value + KEY_STEPS[event.key] * step);
  }

  return (
    <>
      <div
        class={grip === undefined ? "handle" : "handle held"}
        role="slider"
        tabIndex={0}
        aria-label={`${label} price on the chart`}
        aria-orientation="vertical"
        aria-valuenow={value}
        aria-valuemin={0}
        aria-valuemax={2 * value}
        aria-valuetext={`${text}, ${remark}`}
        {...{ onPointerDown, onLostPointerCapture, onKeyDown }}
        onPointerMove={({ clientY }) => grip !== undefined && onMove(chart.priceAt(clientY - grip))}
        onKeyUp={onSettle}
        onBlur={onSettle}
      >
        {label} <b>{text}</b>
      </div>
      <p class="remark" aria-hidden="true">
        <b>{text}</b>: {remark}
      </p>
    </>
  );
}

/** Put each line at its price, and its tag on the price axis, where it hides neither history nor the fan. */
function layOut(chart: PriceChart, lines: HTMLElement[], priceLines: PriceLine[]): void {
  const { width, height } = chart.paneSize();
  const depths = priceLines.map(({ value }) => chart.heightOf(value));
  const tags = keptApart(depths, TAG_ROOM, height);
  lines.forEach((line, i) => {
    line.style.setProperty("--width", `${depths[i] > 0 && depths[i] < height ? width : 0}px`);
    line.style.setProperty("--axis", `${width}px`);
    line.style.setProperty("--depth", `${depths[i]}px`);
    line.style.setProperty("--tag-depth", `${tags[i]}px`);
  });
}

/**
 * Draws each price line, with a tag to move it by, for a finger, a mouse or the arrow keys. They lie over the chart's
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
        <div key={priceLine.label} class={`price-line ${TONES[priceLine.token]}`}>
          <Handle chart={chart} priceLine={priceLine} />
        </div>
      ))}
    </div>
  );
}
