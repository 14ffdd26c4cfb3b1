import contract from "@spec/contract.json";
import { expect, test } from "vitest";
import { securityFrom } from "../../../web/src/prices/security";
import { dayNumber } from "../../../web/src/prices/calendars";
import { cutWindow, logBars, withHolidays } from "../../../web/src/forecasts/windows";
import { cases, holidays } from "../../cases/windows.json";

const column = (values: (number | null)[]) => Float64Array.from(values, (value) => value ?? NaN);
const daysOf = (dates: string[]) => Int32Array.from(dates, dayNumber);

test.each(cases)("$name", ({ prices, extras, origin, window }) => {
  const [open, high, low, close, adjClose, volume] = [
    prices.open,
    prices.high,
    prices.low,
    prices.close,
    prices.adj_close,
    prices.volume,
  ].map(column);
  const about = {
    symbol: "DEMO",
    source: "",
    repairs: [],
    security: securityFrom({ exchange: prices.calendar }),
  };
  const bars = logBars(
    { ...about, days: daysOf(prices.dates), open, high, low, close, adjClose, volume },
    extras.map((extra) => ({
      ...extra,
      name: "X",
      days: daysOf(extra.dates),
      value: column(extra.value),
      volume: column(extra.volume),
    })),
  );
  const expected = window.flatMap((values, channel) =>
    values.map((value) =>
      value === null ? contract.missing : (channel > 4 && channel % 2 ? Math.asinh : Math.log)(value),
    ),
  );

  const cut = new Float32Array(expected.length);
  cutWindow(bars, origin, cut);

  expect([...cut]).toEqual(expected.map((value) => expect.closeTo(value, 5)));
});

test.each(holidays)("$name", ({ dates, places }) => {
  const [[spaced], found] = withHolidays([new Float32Array(dates.length)], daysOf(dates));
  expect([...found]).toEqual(places);
  expect([...spaced.keys()].filter((place) => spaced[place] !== contract.missing)).toEqual(places);
});
