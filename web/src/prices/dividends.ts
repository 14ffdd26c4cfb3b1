/** The dividends that a security is expected to pay. The twin of prices/dividends.py. */
import spec from "@spec/dividends.json";
import { countBelow } from "../support/sorted";
import { datesAhead, dayNumber, isoDate } from "./calendars";
import { type Payment, type Schedule, scheduleOf } from "./dividendSchedule";
import type { Prices } from "./prices";
import { withoutSplits } from "./quotedSplits";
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
 * The dividends of the `days` trading days after the row `origin`, less any that `spot` has already lost. A
 * typed yield is paid on the days of the schedule, or evenly where there is none.
 */
export function expectedDividends(
  prices: Prices,
  origin: number,
  days: number,
  spot?: number,
  typedYield?: number,
): ExpectedDividends {
  const [schedule, price] = [scheduleAt(prices, origin), spot ?? prices.close[origin]];
  const basis = typedYield !== undefined ? "typed" : schedule ? "known" : "unknown";
  const sessions = [prices.days[origin], ...sessionsAfter(prices, origin, days)];
  const bySession = (paid: (after: number, until: number) => number) =>
    sessions.slice(1).map((day, i) => paid(sessions[i], day));
  if (!schedule?.coming.length || typedYield === 0) {
    const yearlyYield = typedYield ?? 0;
    // An index's history is of its price alone, so its forecast has the dividends off already.
    const paid = prices.security.kind === "index" ? 0 : yearlyYield * price;
    const amounts = bySession((after, until) => ((until - after) * paid) / YEAR_DAYS);
    return { amounts, yearlyYield, basis, coming: [] };
  }
  const yearlyYield = typedYield ?? schedule.yearlyTotal / price;
  const payments = schedule.coming
    .slice(spot && paidSinceClose(prices, origin, spot) ? 1 : 0)
    .map(({ day, amount }) => ({ day, amount: (amount * yearlyYield * price) / schedule.yearlyTotal }));
  const amounts = bySession((after, until) =>
    payments.reduce((sum, { day, amount }) => sum + (after < day && day <= until ? amount : 0), 0),
  );
  const coming = payments.map(({ day, amount }) => ({ date: isoDate(day), amount }));
  return { amounts, yearlyYield, basis, coming };
}

/** The dividend that is due on the next trading day, if the price now has dropped by half of it. */
export function paidSinceClose(prices: Prices, origin: number, spot: number): number {
  const next = scheduleAt(prices, origin)?.coming.at(0);
  const isDue = next && next.day <= sessionsAfter(prices, origin, 1)[0];
  return isDue && spot <= prices.close[origin] - next.amount / 2 ? next.amount : 0;
}

const sessionsAfter = ({ days, security }: Prices, origin: number, count: number): number[] =>
  datesAhead({ days: days.subarray(0, origin + 1), security }, count).days;

/** The schedule as it was known at a row, or none where the rows leave it in doubt. */
function scheduleAt(prices: Prices, origin: number): Schedule | undefined {
  if (!prices.security.dividends) return undefined;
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
function recentPayments(prices: Prices, origin: number): Payment[] {
  const { days, close, security } = prices;
  const recent = (security.dividends ?? [])
    .map(({ date, amount }) => ({ day: dayNumber(date), amount }))
    .filter(({ day }) => days[origin] - spec.daysToForget <= day && day <= days[origin]);
  if (!recent.length) return [];
  const closes = withoutSplits(prices, origin);
  return recent
    .filter(({ day }) => day > recent[recent.length - 1].day - spec.memoryDays)
    .map(({ day, amount }) => {
      const row = countBelow(days, day);
      return { day, amount: (amount * closes[row]) / close[row] };
    });
}
