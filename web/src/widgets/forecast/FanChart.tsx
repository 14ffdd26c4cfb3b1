import type { RefObject } from "preact";
import { useMemo } from "preact/hooks";
import type { DailyForecast } from "../../engine/dailyForecast";
import type { DayAhead } from "../../engine/daysAhead";
import { withoutSplits } from "../../prices/quotedSplits";
import { adjustedBars, Chart, Key } from "../../ui/charts/Chart";
import type { PriceLine, ChartData } from "../../ui/charts/chartData";
import type { PriceChart } from "../../ui/charts/PriceChart";
import { formatCompact, formatDay, formatMoney } from "../../ui/format";
import { markedDays } from "./markedDays";
import { rangeOf, when } from "./phrases";

/** The history that can be asked for, in rows. */
export const HISTORY_ROWS: Record<string, number> = {
  "1M": 21,
  "3M": 63,
  "1Y": 252,
  "5Y": 1260,
  All: Infinity,
};
/** Otherwise the past is this many times as wide as the fan, and at least a month. */
const PAST_TO_FUTURE = 2;
/** Drawn beyond the span, to scroll back into. All 50,000 rows would slow each change of symbol. */
const ROWS_DRAWN = 756;
const BANDS = [90, 80, 50];

interface Props {
  forecast: DailyForecast;
  ahead: DayAhead;
  /** Another model's forecast, laid over it. */
  other?: DailyForecast;
  /** One of `HISTORY_ROWS`. */
  span?: string;
  /** `candles`, or else a line. */
  style?: string;
  getPriceLines?: () => PriceLine[];
  handle?: RefObject<PriceChart | null>;
}

export const hasCandles = ({ prices }: DailyForecast): boolean => prices.open.some((open) => open > 0);

function chartDataOf(
  { forecast, other, ahead: { horizon } }: Props,
  first: number,
  style: ChartData["style"],
): ChartData {
  const { prices, origin, start } = forecast;
  const now = { day: prices.days[origin], value: start };
  const withRanges = (days: DayAhead[] = []) =>
    days.slice(0, horizon).filter(({ quantiles }) => quantiles.length);
  const bars = adjustedBars(
    { ...prices, adjClose: withoutSplits(prices, origin) },
    first,
    origin + 1 + horizon,
    origin,
  );
  const edge = (side: number) =>
    withRanges(other?.days).map(({ day, range }) => ({ day, value: range(80)[side] }));
  return {
    style,
    bars: style === "candles" ? bars : bars.map((bar) => ({ ...bar, volume: NaN })),
    ranges: [
      { day: now.day, bands: BANDS.map(() => [start, start]) },
      ...withRanges(forecast.days).map(({ day, range }) => ({ day, bands: BANDS.map(range) })),
    ],
    lines: [0, 1]
      .map((side) => ({ points: [now, ...edge(side)], token: "warn", dashed: true }))
      .filter(({ points }) => points.length > 1),
    flags: markedDays(forecast, horizon).map(({ day, name }) => ({ day, label: name })),
  };
}

/** The figures of the day under the pointer, as they were quoted. The line is adjusted for splits. */
function figuresOf(
  forecast: DailyForecast,
  data: ChartData,
  day: number,
): Record<string, string | undefined> {
  const { open, high, low, close, volume, days } = forecast.prices;
  const price = (value = NaN) => (value ? formatMoney(value, "", forecast.close) : undefined);
  const [row, drawn] = [days.lastIndexOf(day), price(data.bars.findLast((bar) => bar.day === day)?.close)];
  const ahead = forecast.days.find((future) => future.day === day && future.quantiles.length);
  return {
    ...(ahead
      ? { "Likely range": ahead.range(80).map(price).join(" to "), Middle: price(ahead.middle) }
      : { Open: price(open[row]), High: price(high[row]), Low: price(low[row]) }),
    Close: price(close[row]),
    Adjusted: drawn === price(close[row]) ? undefined : drawn,
    Volume: volume[row] && !ahead ? formatCompact(volume[row]) : undefined,
  };
}

function Caption({ forecast, data, day }: { forecast: DailyForecast; data: ChartData; day?: number }) {
  if (day === undefined) {
    return data.ranges.length > 1 ? (
      <>
        Chance inside
        <Key kind="band-3">50%</Key>
        <Key kind="band-2">80%</Key>
        <Key kind="band-1">90%</Key>
      </>
    ) : null;
  }
  return (
    <>
      <b>{formatDay(day)}</b>
      {Object.entries(figuresOf(forecast, data, day)).map(
        ([name, figure]) =>
          figure && (
            <span key={name}>
              {name} <b>{figure}</b>
            </span>
          ),
      )}
    </>
  );
}

/** Draws the past prices and the forecast's ranges up to the day `ahead`. */
export function FanChart(props: Props) {
  const { forecast, ahead, span = "", getPriceLines, handle } = props;
  const { prices, origin } = forecast;
  const { horizon } = ahead;
  const rows = Object.hasOwn(HISTORY_ROWS, span)
    ? HISTORY_ROWS[span]
    : Math.max(HISTORY_ROWS["1M"], PAST_TO_FUTURE * horizon);
  const style = props.style === "candles" && hasCandles(forecast) ? "candles" : "line";
  const first = Math.max(0, origin - Math.max(rows, ROWS_DRAWN));
  const data = useMemo(() => chartDataOf(props, first, style), [forecast, horizon, first, style]);
  const frame = useMemo((): [number, number] => {
    const [now, back] = [origin - first, Math.min(rows, origin)];
    return [now - back, now + horizon + back / 100];
  }, [data, rows]);
  const range = ahead.middle ? ` Likely range ${when(ahead)}: ${rangeOf(forecast, ahead)}.` : "";
  return (
    <Chart
      {...{ data, getPriceLines, frame, handle }}
      label={`The price of ${prices.symbol}.${range}`}
      caption={(day) => <Caption forecast={forecast} data={data} day={day} />}
    />
  );
}
