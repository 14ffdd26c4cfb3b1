import {
  AreaSeries,
  CandlestickSeries,
  createChartEx,
  createSeriesMarkers,
  CrosshairMode,
  defaultHorzScaleBehavior,
  HistogramSeries,
  type IChartApiBase,
  type ISeriesApi,
  type ISeriesMarkersPluginApi,
  LineSeries,
  LineStyle,
  type SeriesType,
  type Time,
  type TimeMark,
  type UTCTimestamp,
} from "lightweight-charts";
import { color } from "../theme";
import { formatDay, formatShort } from "../format";
import { Bands } from "./bands";
import { Guides } from "./guides";
import type { PriceLine, Mark, ChartData } from "./chartData";

const DAY_SECONDS = 86_400;
/** The scale stretches to a price line this many widths of the fan beyond it. A half-typed price lies further. */
const FURTHEST_FANS = 1.5;
const QUIET = { priceLineVisible: false, lastValueVisible: false };
const timeOf = (day: number) => (day * DAY_SECONDS) as UTCTimestamp;

/** The library's dates, each moved in from the edge that would cut it. Itself, it does that only where the data ends. */
class DateAxis extends defaultHorzScaleBehavior() {
  /** This is called with the labels just before they are drawn. */
  override maxTickMarkWeight(marks: TimeMark[]) {
    for (const mark of marks) mark.needAlignCoordinate = true;
    return super.maxTickMarkWeight(marks);
  }
}

/** Draws `ChartData`, with zoom and a crosshair. The only code that knows the chart library. */
export class PriceChart {
  private readonly chart: IChartApiBase<Time>;
  private series: ISeriesApi<SeriesType>[] = [];
  private markers?: ISeriesMarkersPluginApi<Time>;
  /** The library can't label prices near 1e-9, so it is given them times this power of ten. */
  private scale = 1;
  private readonly guides: Guides;
  /** The lowest and highest price of the fan. */
  private extent = [0, 0];
  private priceLines: PriceLine[] = [];
  private isHeld = false;
  /** Called whenever a price may have moved on the screen. */
  onLayout = (): void => undefined;

  constructor(element: HTMLElement, onPoint: (day: number | undefined) => void) {
    const { fontFamily } = getComputedStyle(element);
    this.guides = new Guides(`600 11px ${fontFamily}`, () => this.onLayout());
    this.chart = createChartEx<Time, DateAxis>(element, new DateAxis(), {
      autoSize: true,
      // Its logo needs inline styles; the footer credits the library instead.
      layout: { attributionLogo: false, fontSize: 11, fontFamily },
      grid: { vertLines: { visible: false } },
      rightPriceScale: { borderVisible: false, entireTextOnly: true },
      timeScale: { borderVisible: false, minBarSpacing: 0.001, lockVisibleTimeRangeOnResize: true },
      crosshair: { mode: CrosshairMode.Normal },
      handleScroll: { vertTouchDrag: false },
      localization: { locale: "en-US", timeFormatter: (time: number) => formatDay(time / DAY_SECONDS) },
    });
    this.chart.subscribeCrosshairMove(({ time }) => onPoint(time ? Number(time) / DAY_SECONDS : undefined));
  }

  draw({ bars, style, ranges, lines, flags = [] }: ChartData): void {
    this.markers?.detach();
    for (const series of this.series.splice(0)) this.chart.removeSeries(series);
    const last = bars[bars.length - 1].close;
    const scale = (this.scale = 10 ** (2 - Math.floor(Math.log10(last))));
    const hasVolume = bars.some(({ volume }) => volume > 0);
    const label = { labelBackgroundColor: color("muted"), color: color("line-strong") };
    this.chart.applyOptions({
      layout: { background: { color: color("surface") }, textColor: color("muted") },
      grid: { horzLines: { color: color("line", 0.7) } },
      crosshair: { vertLine: label, horzLine: label },
      rightPriceScale: { scaleMargins: { top: 0.06, bottom: hasVolume ? 0.18 : 0.06 } },
      localization: {
        priceFormatter: (price: number) => (price < 0 ? "" : formatShort(price / scale, last)),
      },
    });

    const fan = this.chart.addCustomSeries(new Bands(), { ...QUIET, color: color("accent", 0.17) });
    fan.setData(
      ranges.map(({ day, bands }) => ({
        time: timeOf(day),
        bands: bands.map(([low, high]): [number, number] => [low * scale, high * scale]),
      })),
    );
    const lineWidth = ranges.length > bars.length / 2 ? 1 : 2; // Thick lines would hide the ranges under them.
    const history = style === "candles" ? this.addCandles(bars) : this.addArea(bars, lineWidth);
    this.markers = createSeriesMarkers(fan, [], { autoScale: false, zOrder: "top" });
    this.series.push(fan, history, ...lines.map((line) => this.addLine(line, lineWidth)));
    if (hasVolume) this.series.push(this.addVolume(bars));
    this.extent = ranges.at(-1)?.bands[0] ?? [last, last];
    this.guides.days = flags.map(({ day, label }) => ({ time: timeOf(day), label, color: color("warn") }));
    fan.attachPrimitive(this.guides);
  }

  mark(marks: Mark[]): void {
    this.markers?.setMarkers(
      marks.map(({ day, value, shape, token }) => ({
        time: timeOf(day),
        price: value * this.scale,
        position: "atPriceMiddle",
        shape,
        color: color(token),
        size: 0.7,
      })),
    );
  }

  /** Stretch the scale to these lines, as soon as it isn't held. */
  keepInSight(priceLines: PriceLine[]): void {
    this.priceLines = priceLines;
    const prices = priceLines.map(({ value }) => value);
    const [low, high] = this.extent;
    const room = FURTHEST_FANS * (high - low);
    const near = prices.filter((price) => price > low - room && price < high + room);
    this.guides.prices = near.map((price) => price * this.scale);
    if (!this.isHeld) this.guides.redraw();
  }

  paneSize(): { width: number; height: number } {
    return this.chart.paneSize();
  }

  /** Pixels from the top. A price that is out of sight is put at the edge. */
  heightOf(price: number): number {
    return this.inPane(this.series[0]?.priceToCoordinate(price * this.scale) ?? 0);
  }

  priceAt(height: number): number {
    return (this.series[0].coordinateToPrice(this.inPane(height)) ?? NaN) / this.scale;
  }

  /** While a line is dragged, the scale must not move under the finger. */
  holdScale(isHeld: boolean): void {
    this.isHeld = isHeld;
    this.chart.priceScale("right").applyOptions({ autoScale: !isHeld });
  }

  /** Show the days between two positions, counted from the first bar. */
  frame(from: number, to: number): void {
    this.holdScale(false);
    this.chart.timeScale().setVisibleLogicalRange({ from, to });
  }

  /** The price lines lie over the canvas, so they are drawn on it for the moment. */
  snapshot(): HTMLCanvasElement {
    const [fan] = this.series;
    const lines = this.priceLines.map(({ label, value, token }) =>
      fan.createPriceLine({
        title: label,
        price: value * this.scale,
        color: color(token),
        lineStyle: LineStyle.Solid,
      }),
    );
    const canvas = this.chart.takeScreenshot();
    for (const line of lines) fan.removePriceLine(line);
    return canvas;
  }

  dispose(): void {
    this.chart.remove();
  }

  private inPane(height: number): number {
    return Math.min(Math.max(height, 0), this.chart.paneSize().height);
  }

  private addArea(bars: ChartData["bars"], lineWidth: 1 | 2) {
    const area = this.chart.addSeries(AreaSeries, {
      ...QUIET,
      lineColor: color("ink"),
      lineWidth,
      topColor: color("ink", lineWidth === 1 ? 0 : 0.06),
      bottomColor: color("ink", 0),
    });
    area.setData(bars.map(({ day, close }) => ({ time: timeOf(day), value: close * this.scale })));
    return area;
  }

  /** Rising candles are hollow, so that colour is not the only sign. */
  private addCandles(bars: ChartData["bars"]) {
    const [up, down] = [color("up"), color("down")];
    const candles = this.chart.addSeries(CandlestickSeries, {
      ...QUIET,
      ...{ upColor: color("surface"), borderUpColor: up, wickUpColor: up },
      ...{ downColor: down, borderDownColor: down, wickDownColor: down },
    });
    candles.setData(
      bars.map((bar) => {
        const [open, high, low, close] = [bar.open, bar.high, bar.low, bar.close].map(
          (price) => (price || bar.close) * this.scale,
        );
        return { time: timeOf(bar.day), open, high: Math.max(high, open), low: Math.min(low, open), close };
      }),
    );
    return candles;
  }

  private addLine({ points, token, dashed }: ChartData["lines"][number], lineWidth: 1 | 2) {
    const line = this.chart.addSeries(LineSeries, {
      ...QUIET,
      color: color(token),
      lineWidth,
      lineStyle: dashed ? LineStyle.Dotted : LineStyle.Solid,
      crosshairMarkerVisible: !dashed,
    });
    line.setData(points.map(({ day, value }) => ({ time: timeOf(day), value: value * this.scale })));
    return line;
  }

  private addVolume(bars: ChartData["bars"]) {
    const options = { ...QUIET, priceScaleId: "volume", color: color("flat", 0.45) };
    const histogram = this.chart.addSeries(HistogramSeries, options);
    histogram.priceScale().applyOptions({ scaleMargins: { top: 0.86, bottom: 0 } });
    const most = bars.reduce((highest, { volume }) => Math.max(highest, volume || 0), 0);
    histogram.setData(
      bars.map(({ day, volume }) => ({ time: timeOf(day), value: (100 * volume) / most || 0 })),
    );
    return histogram;
  }
}
