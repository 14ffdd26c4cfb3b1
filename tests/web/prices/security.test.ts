import { expect, test } from "vitest";
import { dayNumber, isoDate, weekday } from "../../../web/src/prices/calendars";
import { clean } from "../../../web/src/prices/clean";
import type { Security } from "../../../web/src/prices/security";
import cases from "../../cases/securities.json";

test.each(cases)("$symbol and its dates fill in what nobody said", (each) => {
  const first = dayNumber("2023-01-03");
  const days = Array.from({ length: dayNumber("2023-03-31") - first + 1 }, (_, row) => first + row).filter(
    (day) => (each.everyDay || weekday(day) < 5) && !each.closed?.includes(isoDate(day)),
  );
  const prices = clean(each.symbol, { days, close: days.map(() => 100) }, {}, each.known as Security);
  expect(prices.security).toMatchObject(each.expected);
});
