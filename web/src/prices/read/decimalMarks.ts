/** Work out whether a point or a comma marks each column's decimals. */
import vocabulary from "@spec/vocabulary.json";
import { refusal } from "../messages";
import { cell, samplesOf, textsOf } from "./header";
import { markOf, markVotes, type Mark } from "./numbers";
import type { Table } from "./table";
import { keyOf } from "./vocabulary";

/** Choose each column's decimal mark by its cells, or else other columns', or else the first rows'. */
export function decimalMarks(table: Table, given?: Mark): Mark[] {
  const { layout, columns, name } = table;
  const ballots = [...layout.groups.values()].flatMap((group) =>
    [...group].map(([role, column]) => ({ role, column, ...markVotes(columns[column]) })),
  );
  let usual = given ?? markOf(ballots.reduce((sum, { votes }) => sum + votes, 0));
  const doubt = ballots.find(({ role, example }) => example && role !== "volume");
  if (!usual && doubt) {
    const { example, column } = doubt;
    usual = markOf(markVotes(samplesOf(layout.header).flat()).votes);
    if (!usual && (example.includes(",") || mayGroupWithPoints(table, column))) {
      throw refusal("decimalMark", { name, example }, { kind: "decimal", example });
    }
  }
  // With nothing else to go by, the mark in a volume of 1.234 groups thousands.
  usual ??= !doubt && ballots.some(({ example }) => example.includes(".")) ? "," : ".";
  const marks: Mark[] = [];
  for (const { column, votes } of ballots) marks[column] = markOf(votes) ?? usual;
  return marks;
}

/** Whether prices that are all like 5.124 may mean thousands, as on a page but not from a program. */
function mayGroupWithPoints({ layout, columns, hasDecimalPoints }: Table, column: number): boolean {
  const { header } = layout;
  const { date, names } = header;
  if (vocabulary.decimalCommaDateHeaders.includes(keyOf(cell(names, date ?? -1)))) return true;
  // 998, then 1.004.
  if ([/^[^0-9]*[1-9][0-9]{2}[^0-9]*$/, /^[^0-9]*1\.[0-9]/].every((form) => columns[column].some(form)))
    return true;
  const isYearFirst = date === undefined || textsOf(header, date).some((text) => /^[0-9]{4}/.test(text));
  return !(hasDecimalPoints || (isYearFirst && (names.some(Boolean) || names.length > 2)));
}
