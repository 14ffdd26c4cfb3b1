import { expect, test } from "vitest";
import { chosenDay } from "../../../../web/src/features/forecast/chosenDay";
import { dayNumber, weekday } from "../../../../web/src/prices/calendars";

/** The weekdays after Friday 1 March 2024. */
const ahead = (count: number) =>
  Array.from({ length: 400 }, (_, i) => dayNumber("2024-03-02") + i)
    .filter((day) => weekday(day) < 5)
    .slice(0, count)
    .map((day, i) => ({ day, horizon: i + 1 }));

test.each([
  [252, {}, 20, undefined],
  [252, { days: "63" }, 63, undefined],
  [252, { days: "soon" }, 20, undefined],
  [252, { until: "2024-03-15" }, 10, undefined],
  [252, { until: "2024-03-17", days: "5" }, 10, undefined],
  [252, { until: "2024-03-01" }, 1, "too soon"],
  [252, { until: "never" }, 20, undefined],
  [20, { days: "63" }, 20, "too far"],
  [20, { until: "2024-04-19" }, 20, "too far"],
  [1, {}, 1, undefined],
])("of %i days, %o chooses day %i (%s)", (reach, asked, horizon, miss) => {
  const chosen = chosenDay(ahead(reach), "XNYS", asked);
  expect([chosen.ahead.horizon, chosen.miss]).toEqual([horizon, miss]);
});

test("a coin's month is 30 days, where the model sees that far", () => {
  expect([252, 20].map((reach) => chosenDay(ahead(reach), "24/7", {}).ahead.horizon)).toEqual([30, 20]);
});
