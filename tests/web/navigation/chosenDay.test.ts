import { expect, test } from "vitest";
import { sessionsAfter } from "../../../web/src/forecasts/horizons";
import { chosenDay } from "../../../web/src/navigation/chosenDay";
import { dayNumber, isoDate, weekday } from "../../../web/src/prices/calendars";

/** A forecast from Friday 1 March 2024, whose days are just their horizons. */
function forecastOf(reach: number, calendar = "XNYS") {
  const past = Int32Array.from({ length: 90 }, (_, i) => dayNumber("2024-03-01") - 89 + i);
  const days = calendar === "24/7" ? past : past.filter((day) => weekday(day) < 5);
  return {
    prices: { days, security: { exchange: calendar } },
    origin: days.length - 1,
    days: Array.from({ length: reach }, (_, i) => i + 1),
  };
}

test.each([
  [252, {}, 20, undefined],
  [252, { days: "63" }, 63, undefined],
  [252, { days: "soon" }, 20, undefined],
  [252, { until: "2024-03-15" }, 10, undefined],
  [252, { until: "2024-03-17", days: "5" }, 10, undefined],
  [252, { until: "2024-03-02" }, 1, "too soon"],
  [252, { until: "never" }, 20, undefined],
  [252, { until: "2031-01-01" }, 252, "too far"],
  [20, { days: "63" }, 20, "too far"],
  [20, { until: "2024-04-19" }, 20, "too far"],
  [1, {}, 1, undefined],
])("of %i days, %o chooses day %i (%s)", (reach, asked, ahead, miss) => {
  expect(chosenDay(forecastOf(reach), asked)).toEqual({ ahead, miss });
});

test.each(["XNYS", "XTKS", "24/7"])(
  "on %s, the year's last day can be picked, and the next can't",
  (calendar) => {
    const forecast = forecastOf(calendar === "24/7" ? 365 : 252, calendar);
    const [last, next] = sessionsAfter(forecast.prices, forecast.origin, forecast.days.length + 1).slice(-2);
    expect(chosenDay(forecast, { until: isoDate(last) })).toEqual({ ahead: forecast.days.length });
    expect(chosenDay(forecast, { until: isoDate(next) }).miss).toBe("too far");
  },
);

test("a coin's month is 30 days, where the model sees that far", () => {
  expect([365, 20].map((reach) => chosenDay(forecastOf(reach, "24/7"), {}).ahead)).toEqual([30, 20]);
});

test.each([
  ["week", 5, 7],
  ["month", 20, 30],
  ["quarter", 63, 91],
  ["year", 252, 365],
])("one address asks a share and a coin each for its own %s", (days, ofShare, ofCoin) => {
  expect(chosenDay(forecastOf(252), { days })).toEqual({ ahead: ofShare });
  expect(chosenDay(forecastOf(365, "24/7"), { days })).toEqual({ ahead: ofCoin });
});
