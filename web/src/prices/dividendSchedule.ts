/**
 * Learn from past dividends when the next ones fall. The twin of prices/dividend_schedule.py.
 *
 * The last year's regular payments come again a year on. Days are counted from 1970-01-01.
 */
import spec from "@spec/dividends.json";
import { median } from "../support/sorted";
import { DAY_MS } from "./calendars";

const SPECIAL = spec.special;
/** Whole weeks, since most payers keep to a weekday. */
const YEAR = 364;

export interface Payment {
  day: number;
  amount: number;
}

export interface Schedule {
  /** The payments of the next year and more. */
  coming: Payment[];
  yearlyTotal: number;
}

const totalOf = (payments: Payment[]): number => payments.reduce((sum, { amount }) => sum + amount, 0);

/** The schedule that past payments follow, or none if they keep to none or have stopped. */
export function scheduleOf(past: Payment[], today: number): Schedule | undefined {
  const regular = withoutSpecials(past);
  const [last, count] = [regular[regular.length - 1].day, paymentsAYear(regular)];
  if (count === 1 && last - (regular.at(-2)?.day ?? last) > YEAR + slack(count)) return undefined;
  let year = regular.filter(({ day }) => day > last - YEAR + slack(count));
  if (count >= 4 && !isSeasonal(regular, past, count)) {
    const latest = year.filter(({ day }) => day > last - spec.latestDays);
    year = year.map(({ day }) => ({ day, amount: totalOf(latest) / latest.length }));
  }
  const once = aYearOn(year);
  let [coming, yearlyTotal] = [[...once, ...aYearOn(once)], totalOf(year)];
  // A young payer, or a short file, has no whole year to repeat.
  const gap = ownPace(regular, count) ?? (year.length < count ? YEAR / count : 0);
  if (gap) {
    const { amount } = year[year.length - 1];
    coming = Array.from({ length: 2 * count }, (_, i) => ({ day: last + Math.round((i + 1) * gap), amount }));
    yearlyTotal = amount * Math.round(YEAR / gap);
  }
  const [least, most] = spec.graceDays;
  if (today - coming[0].day > Math.min(Math.max(YEAR / count / 2, least), most)) return undefined;
  // A late payment is expected to take as long again.
  const due = coming.map(({ day, amount }) => ({ day: Math.max(day, 2 * today - day + 1), amount }));
  return { coming: due.sort((a, b) => a.day - b.day), yearlyTotal };
}

/** Count a year's payments from their gaps, taken in pairs since an interim and a final are uneven. */
function paymentsAYear(past: Payment[]): number {
  const days = past.slice(-spec.gapsToMeasure - 1).map(({ day }) => day);
  const step = Math.min(2, days.length - 1);
  const gap = step ? median(days.slice(step).map((day, i) => (day - days[i]) / step)) : YEAR;
  return spec.paymentsAYear.find(([longest]) => gap < longest)?.[1] ?? 1;
}

/** The gap between payments, if it is steady and doesn't keep to the calendar, as every four weeks. */
function ownPace(regular: Payment[], count: number): number | undefined {
  const [rule, days] = [spec.ownPace, regular.slice(-spec.gapsToMeasure - 1).map(({ day }) => day)];
  const gaps = days.slice(1).map((day, i) => day - days[i]);
  if (count < 4 || gaps.length < rule.fewestGaps) return undefined;
  const gap = (days[gaps.length] - days[0]) / gaps.length;
  const isSteady = gaps.every((one) => Math.abs(one - gap) <= rule.withinDays);
  return isSteady && Math.abs(gap * count - YEAR) > rule.offYearDays ? gap : undefined;
}

/** How many days from its anniversary a payment may fall. */
const slack = (count: number): number => Math.min(YEAR / count / 3, spec.slackDays);

const nearest = (past: Payment[], day: number): Payment =>
  past.reduce((best, paid) => (Math.abs(paid.day - day) < Math.abs(best.day - day) ? paid : best));

/** The payment that this one repeats. */
function yearBefore(past: Payment[], paid: Payment, count: number): Payment | undefined {
  const earlier = nearest(past, paid.day - YEAR);
  const isNear = Math.abs(paid.day - YEAR - earlier.day) <= slack(count);
  return isNear && nearest(past, earlier.day + YEAR) === paid ? earlier : undefined;
}

/** Leave out each payment that is outsized or out of turn, or cut it down if a regular one was due. */
function withoutSpecials(past: Payment[]): Payment[] {
  const count = paymentsAYear(past);
  const regular = past.flatMap((paid, place) => {
    const earlier = yearBefore(past, paid, count);
    const beside = [past[place - 1], past[place + 1]].filter(Boolean);
    const apart = (other: Payment) => Math.abs(other.day - paid.day);
    const peers = beside.filter((other) => apart(other) <= SPECIAL.neighbourDays).concat(earlier ?? []);
    const usual = peers.length ? Math.max(...peers.map(({ amount }) => amount)) : paid.amount;
    const isOutsized = paid.amount > SPECIAL.times * usual;
    const isOutOfTurn =
      paid.day - YEAR > past[0].day &&
      beside.some((other) => apart(other) < (SPECIAL.gapShare * YEAR) / count);
    if (!earlier && (isOutsized || isOutOfTurn)) return [];
    return isOutsized ? { day: paid.day, amount: usual } : paid;
  });
  return regular.length ? regular : past;
}

/** Whether payments follow those of a year before more closely than the ones just before them. */
function isSeasonal(regular: Payment[], past: Payment[], count: number): boolean {
  // A year's extra payment is only seen to be regular once it has come again.
  const known = past.map((paid) => regular.find(({ day }) => day === paid.day) ?? paid);
  let [byYear, byTurn] = [0, 0];
  for (let place = Math.max(regular.length - count, 1); place < regular.length; place++) {
    const earlier = yearBefore(known, regular[place], count);
    if (!earlier) continue;
    byYear += Math.abs(regular[place].amount - earlier.amount);
    byTurn += Math.abs(regular[place].amount - regular[place - 1].amount);
  }
  return byYear < spec.seasonalMiss * byTurn;
}

/** The same payments a year later. Bond funds keep to the month's first session, and not to a weekday. */
function aYearOn(year: Payment[]): Payment[] {
  const isFirst = ({ day }: Payment) => new Date(day * DAY_MS).getUTCDate() <= 4;
  const byMonth = year.length >= 4 && 4 * year.filter(isFirst).length >= 3 * year.length;
  return year.map((paid) => {
    const date = new Date(paid.day * DAY_MS);
    const firstOfMonth = Date.UTC(date.getUTCFullYear() + 1, date.getUTCMonth()) / DAY_MS;
    return { ...paid, day: byMonth && isFirst(paid) ? firstOfMonth : paid.day + YEAR };
  });
}
