/**
 * Parse a chain's dates, which are too few to show whether the day or the month comes first. The twin of
 * read/chain_dates.py.
 */
import { count, leastBy } from "../../support/lists";
import { weekday } from "../calendars";
import { refusal } from "../messages";
import { isKnown, readingsOf } from "./dates";
import { datesIn } from "./chainEntries";

const FRIDAY = 4;

/** For each text, its day with the day, the month or the year first. A date may stand among other words. */
function readingsIn(texts: string[]): number[][] {
  const found = texts.map((text) => datesIn(text)[0] ?? text);
  const dashed = found.map((text) =>
    text.replaceAll("_", "-").replace(/^(20[0-9]{2})([0-9]{2})([0-9]{2})$/, "$1-$2-$3"),
  );
  return readingsOf(dashed).days.map((days) => [...days]);
}

/**
 * Read each text as a day, or NaN. Where 10/03/2025 reads both ways, options expire on weekdays, most often
 * on Fridays, and are quoted shortly before.
 */
export function daysOf(
  expiries: string[],
  others: string[],
  name: string,
  dayFirst?: boolean,
): Map<string, number> {
  const [ends, before] = [expiries, others].map(readingsIn);
  const all = ends.map((days, order) => [...days, ...before[order]]);
  let orders = [0, 1, 2];
  const keepMost = (score: (order: number) => number) => {
    const best = score(leastBy(orders, (order) => -score(order)));
    orders = orders.filter((order) => score(order) === best);
  };
  keepMost((order) => count(all[order], isKnown));
  keepMost((order) => Number(order < 2));
  keepMost((order) => Number(dayFirst === (order === 0)));
  keepMost((order) => -count(all[order], (day) => weekday(day) > FRIDAY));
  keepMost((order) => count(ends[order], (day) => weekday(day) === FRIDAY));
  const unsure = expiries.find((_, at) =>
    orders.some((order) => Math.abs(ends[order][at] - ends[orders[0]][at]) > 0),
  );
  if (unsure) throw refusal("dayOrMonth", { name, example: unsure }, { kind: "dayFirst", example: unsure });
  const first = Math.min(...ends[orders[0]].filter(isKnown));
  keepMost((order) => before[order].reduce((last, day) => (day > last && day <= first ? day : last), 0));
  return new Map([...expiries, ...others].map((text, at) => [text, all[orders[0]][at]]));
}

/**
 * The last day that a file's name holds, which is its expiry if any is. One that reads both ways is not used.
 */
export function lastDayIn(name: string): number | undefined {
  const [dayFirst, monthFirst] = readingsIn(datesIn(name));
  const days = dayFirst.flatMap((day, at) => {
    const readings = new Set([day, monthFirst[at]].filter(isKnown));
    return readings.size === 1 ? [...readings] : [];
  });
  return days.length ? Math.max(...days) : undefined;
}
