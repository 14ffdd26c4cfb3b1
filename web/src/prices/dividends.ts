/** The dividends that a security is expected to pay. The twin of prices/dividends.py. */
import spec from "@spec/dividends.json";
import { datesAhead, dayNumber, isoDate } from "./calendars";
import { type Payment, type Schedule, scheduleOf } from "./dividendSchedule";
import type { Prices } from "./prices";
import type { Dividend } from "./security";

const YEAR_DAYS = 365;

export interface ExpectedDividends {
  /** The cash for each share that goes ex-dividend on each coming trading day. */
  amounts: number[];
  /** A year's dividends, as a share of the price now. */
  yearlyYield: number;
  /** Where it is unknown, the amounts and the yield are zero. */
  basis: "known" | "typed" | "unknown";
  /** The payments of the next year and more, however few `amounts` are. Empty without a schedule. */
  coming: Dividend[];
}

/**
 * The dividends of the `days` trading days after the row `origin`, when the price is now `price`. A typed
 * yield is paid on the days of the schedule, or evenly where there is none.
 */
export function expectedDividends(
  prices: Prices,
  origin: number,
  days: number,
  price: number,
  typedYield?: number,
): ExpectedDividends {
  const { security } = prices;
  const schedule = security.dividends ? scheduleAt(prices, origin) : undefined;
  const basis = typedYield !== undefined ? "typed" : schedule ? "known" : "unknown";
  const sessions = [
    prices.days[origin],
    ...datesAhead({ days: prices.days.subarray(0, origin + 1), security }, days).days,
  ];
  const bySession = (paid: (after: number, until: number) => number) =>
    sessions.slice(1).map((day, i) => paid(sessions[i], day));
  if (!schedule?.coming.length || typedYield === 0) {
    const yearlyYield = typedYield ?? 0;
    const amounts = bySession((after, until) => ((until - after) * yearlyYield * price) / YEAR_DAYS);
    return { amounts, yearlyYield, basis, coming: [] };
  }
  const yearlyYield = typedYield ?? schedule.yearlyTotal / price;
  const scale = typedYield ? (typedYield * price) / schedule.yearlyTotal : 1;
  const amounts = bySession((after, until) =>
    schedule.coming.reduce(
      (sum, { day, amount }) => (after < day && day <= until ? sum + scale * amount : sum),
      0,
    ),
  );
  const coming = schedule.coming.map(({ day, amount }) => ({ date: isoDate(day), amount: scale * amount }));
  return { amounts, yearlyYield, basis, coming };
}

/** The schedule as it was known at a row, or none where the rows leave it in doubt. */
function scheduleAt(prices: Prices, origin: number): Schedule | undefined {
  const [past, first, today] = [recentPayments(prices, origin), prices.days[0], prices.days[origin]];
  const showsAYear = today - first >= spec.daysToShowNone;
  if (!past.length) return showsAYear ? { coming: [], yearlyTotal: 0 } : undefined;
  // One payment alone is a yearly one only if the rows don't reach back to a year without it.
  if (past.length === 1 && (!showsAYear || past[0].day - first > YEAR_DAYS + spec.slackDays))
    return undefined;
  // Payments that have stopped may only be missing, from newer rows that were joined on without them.
  return scheduleOf(past, today);
}

/** The last two years or so of payments, for a share as it is at that row, after any splits since. */
function recentPayments({ days, close, adjClose, security }: Prices, origin: number): Payment[] {
  const recent = (security.dividends ?? [])
    .map(({ date, amount }) => ({ day: dayNumber(date), amount }))
    .filter(({ day }) => days[origin] - spec.daysToForget <= day && day <= days[origin]);
  if (!recent.length) return [];
  for (let row = origin; row > 0 && days[row] > recent[0].day; row--) {
    const split = adjClose[row] / close[row] / (adjClose[row - 1] / close[row - 1]);
    if (Math.abs(Math.log(split)) < spec.gap.largest) continue;
    for (const paid of recent) if (paid.day < days[row]) paid.amount /= split;
  }
  return recent.filter(({ day }) => day > recent[recent.length - 1].day - spec.memoryDays);
}
