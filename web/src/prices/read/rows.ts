/** Rows of text cells, from whatever kind of file, gathered into the columns that matter. */
import { maxRows } from "@spec/cleaning.json";
import { refusal } from "../messages";
import type { Table } from "./columns";
import { HEAD_ROWS, isFilled, type Rows } from "./header";
import { findLayout } from "./layout";
import { isNumber } from "./numbers";
import type { ReadOptions } from "../options";

export function tableOfRows(
  source: Iterable<string[]>,
  name: string,
  symbol: string,
  options: ReadOptions,
  anyNumbers = false,
): Table {
  const rows = source[Symbol.iterator]();
  const head: Rows = [];
  for (let next; head.length < HEAD_ROWS && !(next = rows.next()).done;) head.push(next.value);
  if (!head.some(isFilled)) throw refusal("empty", { name });
  const layout = findLayout(head, name, options.columns, anyNumbers);
  const { names, firstRow } = layout.header;
  const numbers = [...layout.groups.values()].flatMap((group) => [...group.values()]);
  const used = [...new Set([...numbers, ...layout.labels.values(), layout.date ?? numbers[0]])];
  const columns: string[][] = [];
  for (const column of used) columns[column] = [];
  let [length, filled] = [0, 0];

  function add(row: string[]): void {
    length++;
    // An unquoted 1,234.5 pushes every later cell one column on.
    if (row[names.length] && isNumber(row[names.length]))
      throw refusal("extraCells", { name, row: firstRow + length });
    for (const column of used) columns[column].push(row[column] ?? "");
    if (row.some(Boolean) && ++filled > 2 * maxRows && !layout.labels.has("symbol")) {
      throw refusal("tooLong", { symbol });
    }
  }
  head.slice(firstRow).forEach(add);
  for (let next; !(next = rows.next()).done;) add(next.value);
  return { name, symbol, layout, columns, length };
}
