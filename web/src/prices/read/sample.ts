/** Inspect a table's first rows for times within a day, hidden symbols, and their order. */
import rules from "@spec/inference.json";
import { groupBy, upTo } from "../../support/lists";
import { isKnown, readingsOf, secondsOf } from "./dates";
import { likeliestDays } from "./days";
import { textsOf, type Header } from "./header";
import { logsOf, type Logs } from "./inference";
import type { Term } from "./vocabulary";

const MOST_KEYS = 3;

export interface Sample {
  /** Each symbol's dated rows, oldest first. */
  runs: number[][];
  hasManyADay?: boolean;
  /** A column of times beside the dates. */
  clock?: number;
  /** In a table with no symbol column that is known, those that could turn out to be one. */
  keys: number[];
}

/** Take the logs of these columns, with an empty row between symbols so that none are compared. */
export function logsIn(header: Header, { runs }: Sample, columns: number[]): Logs {
  const texts = (column: number) => runs.flatMap((run) => [...textsOf(header, column, run), ""]).slice(0, -1);
  return logsOf(columns.map((column) => [column, texts(column)]));
}

export function sampleOf(
  header: Header,
  terms: (Term | undefined)[],
  symbol: number | undefined,
  taken: Set<unknown>,
): Sample {
  const { date, names } = header;
  if (date === undefined) return { runs: header.rows.map((_, row) => [row]), keys: [] };
  const readings = readingsOf(textsOf(header, date));
  const days = likeliestDays(readings);
  const dated = upTo(days.length).filter((row) => isKnown(days[row]));
  const owners = textsOf(header, symbol ?? -1);
  const hasManyADay =
    dated.length >= rules.rowsPerDay * new Set(dated.map((row) => `${owners[row]} ${days[row]}`)).size;
  const free = upTo(Math.min(terms.length, rules.mostColumns)).filter(
    (column) => !taken.has(column) && (terms[column]?.role ?? "date") === "date",
  );
  const texts = (column: number) => textsOf(header, column, dated);

  const clocks = hasManyADay && !readings.times.some(isKnown) ? free : [];
  const clock = clocks.find((at) => isClock(texts(at), terms[at], !names[at] && at === date + 1));
  const times = (clock === undefined ? readings.times : secondsOf(textsOf(header, clock))).map(
    (time) => time || 0,
  );
  const keys = free
    .filter(
      (at) => symbol === undefined && at !== clock && !terms[at] && couldNameSymbols(texts(at), hasManyADay),
    )
    .slice(0, MOST_KEYS);
  const moments = new Set(dated.map((row) => `${days[row]} ${times[row]}`));
  const isInterleaved = moments.size < (1 - rules.repeatedShare) * dated.length;
  const labels = (isInterleaved ? (symbol === undefined ? keys : [symbol]) : []).map((at) =>
    textsOf(header, at),
  );
  const inOrder = dated.toSorted((one, other) => days[one] - days[other] || times[one] - times[other]);
  const runs = groupBy(inOrder, (row) => labels.map((texts) => texts[row]).join("\n"));
  return { runs: [...runs.values()], hasManyADay, clock, keys };
}

/** Whether a column holds times. Bare digits do only under such a header, or just after the date. */
function isClock(texts: string[], term: Term | undefined, followsTheDate: boolean): boolean {
  const mayBeBare = followsTheDate || term?.role === "date";
  const fits = (text: string) =>
    /^[0-9]{1,2}:[0-9]{2}.{0,12}$/.test(text) || (mayBeBare && /^[0-9]{1,6}$/.test(text));
  return texts.every(fits) && secondsOf(texts).every(isKnown);
}

function couldNameSymbols(texts: string[], hasManyADay: boolean): boolean {
  const areNames = texts.every((text) => text && !/^(?:[-+]?[0-9]*[.,][0-9.,]+%?|0)$/.test(text));
  return areNames && (hasManyADay || new Set(texts).size <= 1 + Math.floor(texts.length / 10));
}
