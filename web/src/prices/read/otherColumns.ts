/** A table's columns of numbers that are no prices, such as indicators. They are kept for models to take. */
import { OTHER } from "../prices";
import type { Numbers } from "./intraday";
import { ANY_POWER, markOf, markVotes, toNumber, type Mark } from "./numbers";
import type { Table } from "./table";

/** A cell that is no number is unknown. These columns never cause a refusal or a note. */
export function otherNumbers(table: Table, symbol: string, usualMark: Mark): Numbers {
  const numbers: Numbers = {};
  for (const [header, column] of table.layout.others.get(symbol) ?? []) {
    const [cells, values] = [table.columns[column], new Float64Array(table.length)];
    const mark = markOf(markVotes(cells).votes) ?? usualMark;
    cells.forEach((text, row) => void (values[row] = toNumber(text, mark, ANY_POWER)));
    if (values.some(Number.isFinite)) numbers[`${OTHER}${header}`] = values;
  }
  return numbers;
}

/** The other columns by header, with a value for each of `kept`. Of two rows for one day, the last counts. */
export function otherColumnsOn(kept: Int32Array, days: Float64Array, numbers: Numbers) {
  const others = Object.entries(numbers).filter(([name]) => name.startsWith(OTHER));
  if (!others.length) return {};
  const rows = new Map(Array.from(days, (day, row) => [day, row]));
  const columns = others.map(
    ([name, values]) =>
      [
        name.slice(OTHER.length),
        Float64Array.from(kept, (day) => values?.[rows.get(day) ?? -1] ?? NaN),
      ] as const,
  );
  return { otherColumns: Object.fromEntries(columns.filter(([, values]) => values.some(Number.isFinite))) };
}
