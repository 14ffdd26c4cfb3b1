import type {
  AutoscaleInfo,
  IPrimitivePaneRenderer,
  ISeriesPrimitive,
  SeriesAttachedParameter,
  Time,
} from "lightweight-charts";

const LABEL_GAP = 5;

/** Dashed lines down the chart on named days, and the prices that its scale must reach. */
export class Guides implements ISeriesPrimitive<Time> {
  prices: number[] = [];
  /** Where two labels would overlap, the one that is listed first is shown. */
  days: { time: Time; label: string; color: string }[] = [];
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
    const priceRange = { minValue: Math.min(...this.prices), maxValue: Math.max(...this.prices) };
    return this.prices.length ? { priceRange } : null;
  }

  private renderer(): IPrimitivePaneRenderer {
    return {
      draw: (target) =>
        target.useMediaCoordinateSpace(({ context, mediaSize: { height } }) => {
          const { chart } = this.host as SeriesAttachedParameter<Time>;
          context.setLineDash([4, 4]);
          context.lineWidth = 1.25;
          [context.font, context.textAlign, context.textBaseline] = [this.font, "right", "top"];
          const labelled: [left: number, right: number][] = [];
          for (const { time, label, color } of this.days) {
            const x = chart.timeScale().timeToCoordinate(time);
            if (x === null) continue;
            context.strokeStyle = context.fillStyle = color;
            context.beginPath();
            context.moveTo(x, 0);
            context.lineTo(x, height);
            context.stroke();
            const start = x - context.measureText(label).width - 2 * LABEL_GAP;
            if (labelled.some(([left, right]) => start <= right && x >= left)) continue;
            context.fillText(label, x - LABEL_GAP, 2);
            labelled.push([start, x]);
          }
          this.onLayout();
        }),
    };
  }
}
