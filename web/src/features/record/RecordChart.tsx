import contract from "@spec/contract.json";
import { useMemo } from "preact/hooks";
import { adjustedBars, Chart, Key } from "../../ui/charts/Chart";
import type { Mark, ChartData, Point } from "../../ui/charts/chartData";
import { band } from "../../forecasts/distribution";
import { quantilesAt } from "../../forecasts/forecast";
import type { TrackRecord } from "../../engine/trackRecord";
import { formatDay, formatMoney, plural } from "../../ui/format";

const ROUNDING = 1e-4;

/** How many days the chart opens on. A year of days is a blur on a phone. */
const daysInSight = () => (innerWidth < 760 ? 84 : 252);

/** Each day's price, inside the ranges that were forecast for it `horizon` days before. */
function drawingOf({ forecast, outcomes }: TrackRecord, horizon: number) {
  const { prices } = forecast;
  const [first, rows] = [forecast.origins[0], prices.days.length];
  const bars = adjustedBars(prices, first, rows, rows - 1).map((bar) => ({ ...bar, volume: NaN }));
  const marks: Mark[] = [];
  const middles: Point[] = [];
  const ranges = outcomes[horizon].map(({ origin, missed }) => {
    const [then, { day, close }] = [bars[origin - first], bars[origin - first + horizon]];
    const quantiles = quantilesAt(forecast, horizon, origin - first);
    const bands = [90, 50].map(
      (percent) => band(quantiles, percent).map((end) => then.close * Math.exp(end)) as [number, number],
    );
    middles.push({ day, value: then.close * Math.exp(quantiles[contract.levels.indexOf(0.5)]) });
    if (missed)
      marks.push({ day, value: close, shape: close > bands[0][1] ? "arrowUp" : "arrowDown", token: "down" });
    return { day, bands };
  });
  const data: ChartData = { bars, style: "line", ranges, lines: [{ points: middles, token: "accent" }] };
  const frame: [number, number] = [Math.max(0, bars.length - daysInSight()), bars.length];
  return { data, marks, frame };
}

export function RecordChart({ record, horizon }: { record: TrackRecord; horizon: number }) {
  const drawing = useMemo(() => drawingOf(record, horizon), [record, horizon]);
  const { bars, ranges, lines } = drawing.data;
  const { prices, origins } = record.forecast;
  const isAdjusted = Math.abs(bars[0].close / prices.close[origins[0]] - 1) > ROUNDING;

  function caption(day?: number) {
    const [bar, range] = [bars.find((known) => known.day === day), ranges.find((known) => known.day === day)];
    const middle = lines[0].points.find((point) => point.day === day);
    // The line is adjusted for splits and dividends, but a day's figures are as they were quoted.
    const close = prices.close[prices.days.indexOf(day ?? NaN)];
    const price = (value: number) => formatMoney((value * close) / (bar?.close ?? NaN), "", close);
    return bar && range && middle ? (
      <>
        <b>{formatDay(bar.day)}</b>
        <span>
          Closed at <b>{price(bar.close)}</b>
        </span>
        <span>
          Middle <b>{price(middle.value)}</b>
        </span>
        <span>
          90% range <b>{range.bands[0].map(price).join(" to ")}</b>
        </span>
      </>
    ) : (
      <>
        <Key kind="price">{isAdjusted ? "Price, adjusted for splits and dividends" : "Price"}</Key>
        <Key kind="middle">Middle, {plural(horizon, "day")} before</Key>
        <Key kind="band-2">50%</Key>
        <Key kind="band-1">90%</Key>
        <Key kind="miss">Missed</Key>
      </>
    );
  }

  const label = `The price against its forecasts. It left the 90% range ${plural(drawing.marks.length, "time")}.`;
  return <Chart {...drawing} label={label} caption={caption} />;
}
