/**
 * Choose the day that each row means. A cell may have several readings, and the whole column chooses among
 * them.
 */
import { count, leastBy, upTo } from "../../support/lists";
import { isoDate, weekday } from "../calendars";
import { refusal, repairFor } from "../messages";
import type { Repair } from "../prices";
import type { Cells } from "./cells";
import { BUDDHIST_LEAD, DAY, isKnown, readingsOf, secondsOf, type Readings } from "./dates";

const BUDDHIST_CENTURY = 2500 - BUDDHIST_LEAD;
/** As days. Years of two digits from 30 to 79 are also the Buddhist ones of 1987 to 2036. */
const [YEAR_1980, YEAR_2030] = [3652, 21915];
/** A later hour in UTC may be the next day in Asia, and an earlier one the day before in America. */
const DIVIDING_HOUR = 11;
const WEEK_HOURS = 168;

export interface Timestamps {
  /** Since 1970, or NaN. */
  days: Float64Array;
  /** Seconds since each day began, if the table has times. */
  times?: Float64Array;
  repairs: Repair[];
}

function forEachRow(values: Float64Array, codes: Int32Array): Float64Array {
  const rows = new Float64Array(codes.length);
  codes.forEach((code, row) => (rows[row] = values[code]));
  return rows;
}

/** Read each row's day and time. `clock` is a column of times beside the dates. */
export function timestampsOf(
  dates: Cells,
  clock: Cells | undefined,
  name: string,
  dayFirst?: boolean,
): Timestamps {
  const { texts, codes } = dates.distinct();
  const readings = readingsOf(texts);
  const usual = chooseDateOrder(texts, readings, name, dayFirst);
  const buddhist = asBuddhist(texts, usual, name, dayFirst);
  const timestamps: Timestamps = { days: forEachRow(buddhist ?? usual, codes), repairs: [] };
  if (buddhist) {
    const last = leastBy(upTo(texts.length), (row) => (isKnown(buddhist[row]) ? -buddhist[row] : Infinity));
    const latest = { example: texts[last].trim(), date: isoDate(buddhist[last]) };
    timestamps.repairs.push(repairFor("buddhistYears", latest));
  }
  const clocks = clock?.distinct();
  if (!clocks && !readings.times.some(isKnown)) return timestamps;
  const times = (clocks ? secondsOf(clocks.texts) : readings.times).map((time) => time || 0);
  return inLocalTime(timestamps.days, forEachRow(times, clocks?.codes ?? codes), timestamps.repairs);
}

/** Guess the days without asking, which is good enough to put a sample of rows in order. */
export const likeliestDays = ({ days }: Readings): Float64Array => leastBy(days, disorder);

function chooseDateOrder(
  texts: string[],
  readings: Readings,
  name: string,
  dayFirst?: boolean,
): Float64Array {
  const [byDay, byMonth, byYear] = readings.days;
  const first = (test: (row: number) => boolean) => texts.find((_, row) => test(row))?.trim();
  const onlyDay = first((row) => isKnown(byDay[row]) && !isKnown(byMonth[row]));
  const onlyMonth = first((row) => !isKnown(byDay[row]) && isKnown(byMonth[row]));
  if (disorder(byYear) < Math.min(disorder(byDay), disorder(byMonth))) return byYear;
  if (onlyDay && onlyMonth) throw refusal("mixedDates", { name, dayFirst: onlyDay, monthFirst: onlyMonth });
  if (onlyDay || onlyMonth) {
    const days = onlyDay ? byDay : byMonth;
    return leastBy([days, unswapped(texts, days)], disorder);
  }
  const example = dayFirst === undefined && first((row) => Math.abs(byDay[row] - byMonth[row]) > 0);
  if (example) throw refusal("dayOrMonth", { name, example }, { kind: "dayFirst", example });
  return dayFirst === false ? byMonth : byDay;
}

/** Swap back the days and months that a spreadsheet mixed up, as it does 01/02 but not 13/02. */
function unswapped(texts: string[], days: Float64Array): Float64Array {
  const iso = /^([0-9]{4})-([0-9]{2})-([0-9]{2})/;
  const swapped = texts.map((text) => (iso.test(text) ? text.replace(iso, "$1-$3-$2") : ""));
  return readingsOf(swapped).days[0].map((day, row) => (swapped[row] ? day : days[row]));
}

/** Score a reading of dates, lowest best: by its unreadable cells, then by how far it jumps about. */
function disorder(days: Float64Array): number {
  const known = days.filter(isKnown);
  const walked = known.reduce((sum, day, row) => sum + (row && Math.abs(day - known[row - 1])), 0);
  return (days.length - known.length) * 1e11 + walked;
}

/** Read 67 as the Thai year for 2024, if reading it as 1967 would put more bars on weekends. */
function asBuddhist(texts: string[], days: Float64Array, name: string, dayFirst?: boolean) {
  if (days.some((day) => day >= YEAR_1980 && day < YEAR_2030) || !days.some((day) => day < YEAR_1980)) return;
  const buddhist = chooseDateOrder(texts, readingsOf(texts, BUDDHIST_CENTURY), name, dayFirst);
  const weekendDays = (some: Float64Array) => count(some, (day) => weekday(day) >= 5);
  const differs = buddhist.some((day, row) => Math.abs(day - days[row]) > 0);
  return differs && weekendDays(buddhist) <= weekendDays(days) ? buddhist : undefined;
}

/** Shift times to the exchange's zone, if as written they put bars on weekends. */
function inLocalTime(days: Float64Array, times: Float64Array, repairs: Repair[]): Timestamps {
  const week = new Int32Array(WEEK_HOURS); // bars in each hour from Monday's first
  days.forEach((day, row) => week[(24 * weekday(day) + Math.floor(times[row] / 3600)) % WEEK_HOURS]++);
  const onWeekends = (hoursLater: number) =>
    week.reduce(
      (sum, bars, hour) => sum + ((hour + hoursLater + WEEK_HOURS) % WEEK_HOURS >= 120 ? bars : 0),
      0,
    );

  // A market of Sunday to Thursday closes at such a time as 17:25, and no zone's midnight falls then.
  const hours = new Set(upTo(WEEK_HOURS).flatMap((hour) => (week[hour] ? [hour % 24] : [])));
  const round = count(days, (day, row) => isKnown(day) && times[row] % 1800 === 0);
  const later = 2 * round > count(days, isKnown) || hours.size > 2 ? upTo(25 - DIVIDING_HOUR) : [0];
  const earlier =
    onWeekends(0) > 2 || times.some(Boolean) ? upTo(DIVIDING_HOUR).map((hour) => -1 - hour) : [];
  const shift = leastBy([...later, ...earlier], onWeekends);
  if (4 * onWeekends(shift) >= onWeekends(0)) return { days, times, repairs };
  const carried = times.map((time) => Math.floor((time + 3600 * shift) / DAY));
  const moved = days.map((day, row) => day + carried[row]);
  const date = isoDate(moved.reduce((least, day) => (day < least ? day : least), Infinity));
  return {
    days: moved,
    times: times.map((time, row) => time + 3600 * shift - DAY * carried[row]),
    repairs: [...repairs, repairFor("movedDates", {}, date)],
  };
}
