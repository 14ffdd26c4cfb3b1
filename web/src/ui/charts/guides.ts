import type {
  AutoscaleInfo,
  IPrimitivePaneRenderer,
  ISeriesPrimitive,
  SeriesAttachedParameter,
  Time,
} from "lightweight-charts";

const LABEL_GAP = 5;

interface Stroke {
  color: string;
}

/** Dashed lines across the chart at prices, and down it on days. */
export class Guides implements ISeriesPrimitive<Time> {
  /** The scale stretches to a price that `isInScale`. */
  prices: (Stroke & { value: number; isInScale: boolean })[] = [];
  days: (Stroke & { time: Time; label: string })[] = [];
  private host?: SeriesAttachedParameter<Time>;
  private readonly views = [{ renderer: () => this.renderer() }];

  /** `onLayout` is called whenever a price may have moved on the screen. */
  constructor(
    private readonly font: string,
    private readonly onLayout: () => void,
  ) {}

  attached(host: SeriesAttachedParameter<Time>): void {
    this.host = host;
  }

  redraw(): void {
    this.host?.requestUpdate();
  }

  paneViews() {
    return this.views;
  }

  autoscaleInfo(): AutoscaleInfo | null {
    const values = this.prices.filter(({ isInScale }) => isInScale).map(({ value }) => value);
    return values.length
      ? { priceRange: { minValue: Math.min(...values), maxValue: Math.max(...values) } }
      : null;
  }

  private renderer(): IPrimitivePaneRenderer {
    return {
      draw: (target) =>
        target.useMediaCoordinateSpace(({ context, mediaSize: { width, height } }) => {
          const { series, chart } = this.host as SeriesAttachedParameter<Time>;
          const line = (color: string, from: [number, number], to: [number, number]) => {
            context.strokeStyle = context.fillStyle = color;
            context.beginPath();
            context.moveTo(...from);
            context.lineTo(...to);
            context.stroke();
          };
          context.setLineDash([4, 4]);
          context.lineWidth = 1.25;
          for (const { value, color } of this.prices) {
            const y = series.priceToCoordinate(value);
            if (y !== null) line(color, [0, y], [width, y]);
          }
          [context.font, context.textAlign, context.textBaseline] = [this.font, "right", "top"];
          let labelledTo = -Infinity;
          for (const { time, label, color } of this.days) {
            const x = chart.timeScale().timeToCoordinate(time);
            if (x === null) continue;
            line(color, [x, 0], [x, height]);
            const hasRoom = x - context.measureText(label).width - 2 * LABEL_GAP > labelledTo;
            if (hasRoom) context.fillText(label, x - LABEL_GAP, 2);
            labelledTo = x;
          }
          this.onLayout();
        }),
    };
  }
}
