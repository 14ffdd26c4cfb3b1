import { expect, test } from "vitest";
import {
  calendarFor,
  calendarOf,
  datesAhead,
  dayNumber,
  describeAge,
  weekday,
} from "../../../web/src/prices/calendars";
import cases from "../../cases/calendars.json";

test.each(cases.ahead)("the days after $last on $calendar", ({ calendar, last, dates, approximate }) => {
  const prices = { security: { exchange: calendar }, days: Int32Array.of(dayNumber(last)) };
  expect(datesAhead(prices, dates.length)).toEqual({ days: dates.map(dayNumber), approximate });
});

test.each(Object.entries(cases.symbols))("%s names its calendar", (symbol, calendar) => {
  expect(calendarFor(symbol)).toBe(calendar);
});

test.each(Object.entries(cases.ages))("%s days are %s", (days, words) => {
  expect(describeAge(100, 100 + Number(days))).toBe(words);
});

test.each(cases.weeks)("an unknown exchange keeps its latest week: $name", ({ spans, next }) => {
  const days = spans.flatMap(([start, end, week]) =>
    Array.from({ length: dayNumber(end) - dayNumber(start) + 1 }, (_, at) => dayNumber(start) + at).filter(
      (day) => week[weekday(day)] === "1",
    ),
  );
  expect(datesAhead({ security: { exchange: "" }, days: Int32Array.from(days) }, next.length).days).toEqual(
    next.map(dayNumber),
  );
});

test("a halt in trading does not hide the exchange", () => {
  const { from, to, shut, gap } = cases.halted;
  const [halted, resumed] = gap.map(dayNumber);
  const days = Int32Array.from(
    { length: dayNumber(to) - dayNumber(from) + 1 },
    (_, at) => dayNumber(from) + at,
  )
    .filter((day) => weekday(day) < 5 && !shut.map(dayNumber).includes(day))
    .filter((day) => day < halted || day > resumed);
  expect(calendarOf("AA", days)).toBe("XNYS");
});
