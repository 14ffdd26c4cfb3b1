import { expect, test } from "vitest";
import { calendarFor, datesAhead, dayNumber, describeAge } from "../../../web/src/prices/calendars";
import cases from "../../cases/reading/calendars.json";

test.each(cases.ahead)("the days after $last on $calendar", ({ calendar, last, dates, approximate }) => {
  const prices = { calendar, days: Int32Array.of(dayNumber(last)) };
  expect(datesAhead(prices, dates.length)).toMatchObject({ dates, approximate });
});

test.each(Object.entries(cases.symbols))("%s names its calendar", (symbol, calendar) => {
  expect(calendarFor(symbol)).toBe(calendar);
});

test.each(Object.entries(cases.ages))("%s days are %s", (days, words) => {
  expect(describeAge(100, 100 + Number(days))).toBe(words);
});
