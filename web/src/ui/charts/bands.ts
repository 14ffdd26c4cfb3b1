import {
  type CustomData,
  customSeriesDefaultOptions,
  type CustomSeriesOptions,
  type CustomSeriesWhitespaceData,
  type ICustomSeriesPaneRenderer,
  type ICustomSeriesPaneView,
  type PaneRendererCustomData,
  type Time,
} from "lightweight-charts";

export interface BandsData extends CustomData<Time> {
  /** The low and the high of each band, widest first. */
  bands: [low: number, high: number][];
}

/** Nested ranges, each filled with the series' colour, so that overlaps darken towards the middle. */
export class Bands implements ICustomSeriesPaneView<Time, BandsData> {
  private data?: PaneRendererCustomData<Time, BandsData>;
  private color = "";

  update(data: PaneRendererCustomData<Time, BandsData>, options: CustomSeriesOptions): void {
    [this.data, this.color] = [data, options.color];
  }

  renderer(): ICustomSeriesPaneRenderer {
    return {
      draw: (target, heightOf) =>
        target.useMediaCoordinateSpace(({ context }) => {
          const { bars, visibleRange } = this.data ?? {};
          if (!bars || !visibleRange) return;
          const shown = bars.slice(visibleRange.from, visibleRange.to);
          context.fillStyle = this.color;
          shown[0]?.originalData.bands.forEach((_, band) => {
            context.beginPath();
            [shown, shown.toReversed()].forEach((edge, side) => {
              for (const { x, originalData } of edge)
                context.lineTo(x, heightOf(originalData.bands[band][side]) ?? 0);
            });
            context.fill();
          });
        }),
    };
  }

  priceValueBuilder({ bands: [[low, high]] }: BandsData): number[] {
    return [low, high, high];
  }

  isWhitespace(data: BandsData | CustomSeriesWhitespaceData<Time>): data is CustomSeriesWhitespaceData<Time> {
    return !("bands" in data);
  }

  defaultOptions(): CustomSeriesOptions {
    return customSeriesDefaultOptions;
  }
}
