import contract from "@spec/contract.json";
import { expect, test } from "vitest";
import { securityFrom } from "../../../web/src/prices/security";
import { bigDays } from "../../../web/src/forecasts/bigDays";
import { asTrained, knownOn, requireCurrent } from "../../../web/src/forecasts/extras";
import { atCommonLevels, quantilesAt, type ModelOutputs } from "../../../web/src/forecasts/forecast";
import { horizonUntil, yearOf } from "../../../web/src/forecasts/horizons";
import { inputsOf } from "../../../web/src/forecasts/inputs";
import { sizeOf } from "../../../web/src/forecasts/signature";
import { bandFailure } from "../../../web/src/judge/verdicts";
import { dayNumber, isoDate, weekday } from "../../../web/src/prices/calendars";
import type { Prices } from "../../../web/src/prices/prices";
import type { EarningsDate } from "../../../web/src/prices/security";
import cases from "../../cases/forecasts.json";

const SHAPES = {
  weekdays: [5, 5],
  past_reports: [5],
  coming_reports: [6],
  report_time: [1],
  calendar: [4, 4],
};

function history(reports: string[][] = [], last = cases.history.last): Prices {
  const { first, closed, calendar } = cases.history;
  const days = Int32Array.from(
    { length: dayNumber(last) - dayNumber(first) + 1 },
    (_, i) => dayNumber(first) + i,
  ).filter((day) => weekday(day) < 5 && !closed.includes(isoDate(day)));
  const ones = new Float64Array(days.length).fill(1);
  const bars = { open: ones, high: ones, low: ones, close: ones, adjClose: ones, volume: ones };
  const earnings = reports.map(([first, last, time]) => ({ first, last, time }) as EarningsDate);
  return {
    symbol: "DEMO",
    source: "",
    repairs: [],
    security: securityFrom({ exchange: calendar, earnings }),
    days,
    ...bars,
  };
}

const normal = (median: number, width: number) =>
  contract.normalScores.map((score) => median + width * score);
const roughly = (values: number[]) => values.map((value) => expect.closeTo(value, 5));

test.each(cases.between)("$name", ({ horizons, medians, widths, spreads, days, expected }) => {
  const values = Float64Array.from(medians.flatMap((median, row) => normal(median, widths[row])));
  const said: ModelOutputs = { output: "quantiles", origins: [40], horizons, values };
  if (spreads) said.sigmas = Float64Array.from(spreads);
  expect(days.map((day) => quantilesAt(said, day))).toEqual(
    expected.map(([median, width]) => roughly(normal(median, width))),
  );
  expect(() => quantilesAt(said, 17)).toThrow("no further");
});

test("a model's own levels are read at the common ones", () => {
  const { own, quantiles, below, above } = cases.levels;
  const expected = contract.normalScores.map((score) => score * (score < 0 ? below : above));
  const twice = atCommonLevels(Float32Array.from([...quantiles, ...quantiles]), own);
  expect([...twice]).toEqual(roughly([...expected, ...expected]));
});

test.each(cases.inputs)("$name", (each) => {
  for (const prices of [history(each.earnings), history(each.earnings, each.origin)]) {
    const origin = prices.days.indexOf(dayNumber(each.origin));
    const fills = inputsOf(prices, SHAPES, [], 30);
    Object.entries(SHAPES).forEach(([name, shape], i) => {
      const input = new Float32Array(sizeOf(shape));
      fills[i](origin, input);
      const expected = each[name as "calendar"];
      if (expected) expect([...input], name).toEqual(expected.flat());
    });
  }
});

test("each run of big days is named once, with its report", () => {
  const { origin, earnings, surges, expected } = cases.bigDays;
  const prices = history(earnings);
  const origins = [prices.days.indexOf(dayNumber(origin))];
  const made = { prices, origins, output: "quantiles" as const, horizons: [8], values: new Float32Array(15) };
  const found = bigDays({ ...made, multipliers: Float32Array.from(surges) }, surges.length);
  expect(
    found.map(({ day, first, last, earnings: known, ...rest }) => ({
      ...rest,
      date: isoDate(day),
      first: isoDate(first),
      last: isoDate(last),
      earnings: known?.first ?? null,
    })),
  ).toEqual(expected);
});

test.each(cases.until)("%s is %d trading days on", (until, days) => {
  const prices = history();
  expect(horizonUntil(prices, prices.days.length - 1, dayNumber(until as string))).toBe(days);
});

test("a year has 365 days only for what trades every day", () => {
  expect([history(), { days: Int32Array.from({ length: 40 }, (_, day) => day) }].map(yearOf)).toEqual([
    252, 365,
  ]);
});

test.each(cases.failures)("$name", ({ held, periods, failure }) => {
  const found = bandFailure({ 80: held[0], 90: held[1] }, periods);
  expect(found ? [found.failed_band, found.verdict] : null).toEqual(failure);
});

test("an extra series is the one named, is current, and keeps the lag that it was trained with", () => {
  const prices = history();
  const last = prices.days.length - 1;
  const index = {
    name: "gspc",
    calendar: "XNYS",
    days: prices.days,
    value: prices.close,
    volume: prices.volume,
  };
  const rowUsed = (lags: number[] | null, calendar = "XNYS") =>
    knownOn(
      { ...prices, security: securityFrom({ exchange: calendar }) },
      asTrained({ extras: ["^GSPC"], lags }, [index])[0],
    )[last];

  expect([rowUsed([0]), rowUsed([1]), rowUsed(null), rowUsed([0], "XTKS")]).toEqual([
    last,
    last - 1,
    last,
    last - 1,
  ]);
  expect(() => asTrained({ extras: ["^IXIC"], lags: [0] }, [index])).toThrow(
    "needs the series ^IXIC, not gspc",
  );
  const stale = { ...index, days: prices.days.map((day) => day - 1000) };
  expect(() => requireCurrent(prices, [stale], last)).toThrow("needs gspc up to 2024-07-12");
});
