import { expect, test } from "vitest";
import { markedDays, markedDaysInWords } from "../../../../web/src/widgets/forecast/markedDays";
import type { ForecastViewModel } from "../../../../web/src/widgets/forecast/viewModel";
import { dayNumber, weekday } from "../../../../web/src/prices/calendars";
import { securityFrom, type EarningsDate } from "../../../../web/src/prices/security";

const LAST = dayNumber("2024-03-01");
const on = (first: string, time: EarningsDate["time"], last = first): EarningsDate => ({ first, last, time });
const friday = on("2024-03-08", "after");
const guess = { day: LAST + 4, size: 1.6 };

function told(earnings: EarningsDate[], bigDays: object[], horizon = 20, exchange = "XNYS") {
  const days = Array.from({ length: 80 }, (_, i) => ({ day: LAST + 1 + i })).filter(
    ({ day }) => weekday(day) < 5,
  );
  const forecast = {
    prices: { symbol: "A", days: [LAST], security: securityFrom({ exchange, earnings }) },
    origin: 0,
    days,
    bigDays,
    model: { card: { inputs: {} } },
  } as unknown as ForecastViewModel;
  const marks = markedDays(forecast, horizon).map(({ name, day }) => `${name} +${day - LAST}`);
  return { marks, ...markedDaysInWords(forecast, horizon) };
}

test("earnings that the model widens for are told once, with their size", () => {
  expect(told([friday], [{ day: LAST + 10, size: 2.54, earnings: friday }])).toEqual({
    marks: ["Earnings +10"],
    lead: expect.stringContaining("Fri 8 Mar, after the close"),
    rest: expect.stringContaining("2.5 times"),
  });
});

test("earnings after Friday's close mark Monday, even for a model that takes no dates", () => {
  expect(told([friday], [])).toMatchObject({
    marks: ["Earnings +10"],
    rest: expect.stringContaining("doesn't use"),
  });
  expect(told([friday], [], 5)).toEqual({ marks: [], rest: expect.stringContaining("falls after") });
});

test("a known date leads a guess that comes sooner, and is still told when only the guess is in view", () => {
  const { marks, lead, rest } = told([friday], [guess]);
  expect(marks).toEqual(["Earnings +10", "Volatile day +4"]);
  expect([lead, rest]).toEqual([expect.stringContaining("8 Mar"), expect.stringContaining("5 Mar")]);
  expect(told([friday], [guess], 3).rest).toMatch(/8 Mar.*falls after/);
});

test("earnings at an unknown time on the chosen day may fall before it", () => {
  const unsure = on("2024-03-08", "unknown");
  const { marks, rest } = told([unsure], [{ day: LAST + 10, size: 2, earnings: unsure }], 5);
  expect([marks, rest]).toEqual([["Earnings +7"], expect.stringContaining("may fall before")]);
});

test.each(["unknown", "before", "after"] as const)("Saturday's earnings, %s, fall before Monday", (time) => {
  const saturday = on("2024-03-09", time);
  const { marks, rest } = told([saturday], [{ day: LAST + 11, size: 2, earnings: saturday }], 6);
  expect([marks, rest]).toEqual([["Earnings +10"], expect.not.stringContaining("fall")]);
});

test("earnings on the day of the last price are ahead unless they came before its close", () => {
  expect(told([on("2024-03-01", "unknown")], []).marks).toEqual(["Earnings +3"]);
  expect(told([on("2024-03-01", "before")], []).marks).toEqual([]);
});

test("an estimate or a guess is only likely, and a coin's big day is not put down to earnings", () => {
  expect(told([on("2024-03-18", "unknown", "2024-03-22")], []).marks).toEqual(["Likely earnings +17"]);
  expect(told([], [guess]).marks).toEqual(["Likely earnings +4"]);
  expect(told([], [guess], 20, "24/7").marks).toEqual(["Volatile day +4"]);
});
