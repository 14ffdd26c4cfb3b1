import { expect, test } from "vitest";
import { dayNumber } from "../../../web/src/prices/calendars";
import { isWithinYear, timing } from "../../../web/src/prices/earnings";
import type { EarningsDate } from "../../../web/src/prices/security";
import cases from "../../cases/earnings.json";

test.each(cases.timing)("%s to %s, %s, against the close of %s", (first, last, time, day, expected) => {
  expect(timing({ first, last, time } as EarningsDate, dayNumber(day))).toBe(expected);
});

test.each(cases.withinYear as [string, string, boolean][])("%s, from %s", (date, day, expected) => {
  expect(isWithinYear({ first: date, last: date, time: "unknown" }, dayNumber(day))).toBe(expected);
});
