import contract from "@spec/contract.json";
import type { RefObject } from "preact";
import { useMemo } from "preact/hooks";
import { adjustedBars, Chart, Key } from "../../ui/charts/Chart";
import type { Mark, Picture } from "../../ui/charts/picture";
import type { PriceChart } from "../../ui/charts/PriceChart";
import { modelLabel } from "../../engine/models";
import type { DayAhead } from "../../engine/outlook";
import { route } from "../../ui/route";
import { adjust } from "../symbol/SymbolPage";
import { formatCompact, formatDay, formatMoney } from "../../ui/format";
import { Segmented } from "../../ui/Segmented";
import type { Shown } from "./shown";
import type { Props } from "./Headline";
import { money, when } from "./words";

const SPANS: Record<string, number> = { "1M": 21, "3M": 63, "1Y": 252, "5Y": 1260, All: Infinity };
/** Drawn beyond the span, to scroll back into. All 50,000 rows would slow each change of symbol. */
const ROWS_DRAWN = 756;
const BANDS = [90, 80, 50];

function pictureOf(shown: Shown, first: number, style: Picture["style"]): Picture {
  const { prices, origin, close, other } = shown;
  const start = { day: prices.days[origin], value: close };
  const withRanges = (days: DayAhead[] = []) => days.filter(({ quantiles }) => quantiles.length);
  const path = (days: DayAhead[], valueOf: (ahead: DayAhead) => number) => [
    start,
    ...days.map((ahead) => ({ day: ahead.day, value: valueOf(ahead) })),
  ];
  const [own, others] = [withRanges(shown.days), withRanges(other?.days)];
  return {
    style,
    bars: adjustedBars(prices, first, origin + 1 + contract.defaultHorizon, origin),
    ranges: [
      { day: start.day, bands: BANDS.map(() => [close, close]) },
      ...own.map(({ day, range }) => ({ day, bands: BANDS.map(range) })),
    ],
    lines: [
      { points: path(own, ({ middle }) => middle), token: "accent" },
      ...[0, 1].map((side) => ({
        points: path(others, ({ range }) => range(80)[side]),
        token: "warn",
        dashed: true,
      })),
    ].filter(({ points }) => points.length > 1),
  };
}

function Caption({ shown, picture, day }: { shown: Shown; picture: Picture; day?: number }) {
  const bar = day === undefined ? undefined : picture.bars.findLast((known) => known.day === day);
  const ahead = shown.days.find((future) => future.day === day && future.quantiles.length);
  if (day === undefined || !(bar ?? ahead)) {
    return (
      <>
        <Key kind="price">Price</Key>
        {picture.ranges.length > 1 && (
          <>
            <Key kind="middle">Middle</Key>
            <Key kind="band-3">50%</Key>
            <Key kind="band-2">80%</Key>
            <Key kind="band-1">90%</Key>
          </>
        )}
        {!!shown.other?.days[0].quantiles.length && (
          <Key kind="other">{modelLabel(shown.other.name)}, 80%</Key>
        )}
      </>
    );
  }
  const price = (value = NaN) => (value ? formatMoney(value, "", shown.close) : "");
  const figures = {
    ...(ahead
      ? { Middle: price(ahead.middle), "80% range": ahead.range(80).map(price).join(" to ") }
      : { Open: price(bar?.open), High: price(bar?.high), Low: price(bar?.low) }),
    Close: price(bar?.close),
    Volume: bar?.volume ? formatCompact(bar.volume) : "",
  };
  return (
    <>
      <b>{formatDay(day)}</b>
      {Object.entries(figures).map(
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

export function FanChart({ shown, ahead, handle }: Props & { handle: RefObject<PriceChart | null> }) {
  const { prices, origin } = shown;
  const { params } = route.value;
  const span = params.span && Object.hasOwn(SPANS, params.span) ? params.span : "3M";
  const hasCandles = useMemo(() => prices.open.some((open) => open > 0), [prices]);
  const style = hasCandles && params.style === "candles" ? "candles" : "line";
  const first = Math.max(0, origin - Math.max(SPANS[span], ROWS_DRAWN));
  const picture = useMemo(() => pictureOf(shown, first, style), [shown, first, style]);
  const frame = useMemo((): [number, number] => {
    const [now, back] = [origin - first, Math.min(SPANS[span], origin)];
    return [now - back, now + shown.days.length + Math.max(1, back / 100)];
  }, [picture, span]);
  const marks = useMemo(
    (): Mark[] =>
      ahead.middle ? [{ day: ahead.day, value: ahead.middle, shape: "circle", token: "accent" }] : [],
    [ahead],
  );
  const range = ahead.middle
    ? ` 80% range ${when(ahead)}: ${ahead
        .range(80)
        .map((end) => money(shown, end))
        .join(" to ")}.`
    : "";
  return (
    <div class="stack tight">
      <Chart
        {...{ picture, marks, frame, handle }}
        label={`The price of ${prices.symbol}.${range}`}
        caption={(day) => <Caption shown={shown} picture={picture} day={day} />}
      />
      <div class="row spread">
        <Segmented
          label="History shown"
          options={Object.keys(SPANS).map((name) => [name, name])}
          value={span}
          onChange={(next) => adjust({ span: next }, { replace: true })}
        />
        {hasCandles && (
          <Segmented
            label="Chart style"
            options={[
              ["line", "Line"],
              ["candles", "Candles"],
            ]}
            value={style}
            onChange={(next) => adjust({ style: next }, { replace: true })}
          />
        )}
      </div>
    </div>
  );
}
