import { expect, test } from "vitest";
import { markedDayInWords, markedDays, nameOf } from "../../../../web/src/features/forecast/markedDays";
import type { Shown } from "../../../../web/src/features/forecast/shown";
import { dayNumber, weekday } from "../../../../web/src/prices/calendars";
import type { EarningsDate } from "../../../../web/src/prices/security";

const LAST = dayNumber("2024-03-01");
const friday: EarningsDate = { first: "2024-03-08", last: "2024-03-08", time: "after" };

function told(earnings: EarningsDate[], bigDays: object[], horizon = 20, calendar = "XNYS"): string[] {
  const days = Array.from({ length: 40 }, (_, i) => ({ day: LAST + 1 + i })).filter(
    ({ day }) => weekday(day) < 5,
  );
  const model = { card: { inputs: {} } };
  const shown = {
    prices: { symbol: "A", days: [LAST], security: { exchange: calendar, earnings } },
    origin: 0,
    days,
    bigDays,
    model,
  } as unknown as Shown;
  return markedDays(shown, horizon).map(
    (marked) => `${nameOf(marked)} +${marked.day - LAST}: ${markedDayInWords(shown, marked).join(" ")}`,
  );
}

test("a report that the model widens for is told once, with its size", () => {
  expect(told([friday], [{ day: LAST + 10, size: 2.54, report: friday }])).toEqual([
    "Earnings +10: Earnings on Fri 8 Mar, after the close. The range allows for 2.5 times an ordinary day's move.",
  ]);
});

test("a report after Friday's close marks Monday, even for a model that takes no dates", () => {
  expect(told([friday], [])).toEqual([expect.stringMatching(/^Earnings \+10: .*doesn't use the date/)]);
  expect(told([friday], [], 5)).toEqual([]);
});

test("a big day that only the rhythm suggests, or an estimated report, is worded as a guess", () => {
  const estimate: EarningsDate = { first: "2024-03-18", last: "2024-03-22", time: "unknown" };
  expect(told([estimate], [{ day: LAST + 4, size: 1.6 }])).toEqual([
    expect.stringMatching(/^Big day\? \+4: A big day is likely around 5 Mar/),
    expect.stringMatching(/^Earnings\? \+17: Earnings expected between 18 Mar and 22 Mar/),
  ]);
});

test("a coin's big day is not put down to earnings", () => {
  const words = (calendar: string) => told([], [{ day: LAST + 4, size: 1.6 }], 20, calendar)[0];
  expect(words("XNYS")).toContain("earnings");
  expect(words("24/7")).not.toContain("earnings");
});
