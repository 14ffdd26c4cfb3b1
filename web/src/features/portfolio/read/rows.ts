import { isNumber, ReadError, sheetsOf } from "../../../prices/read";
import { bareAmount } from "./amounts";

const MOST_BYTES = 2_000_000;

export type Rows = string[][];

/** A list that someone typed has a symbol and a number on each line, and no one separator between them. */
function typedRows(text: string): Rows | undefined {
  const lines = text.split(/[\r\n]/).filter((line) => line.trim());
  const rows = lines.map((line) => /^([^\s,;:"|]+)([\s,;:]+)(\S+)$/.exec(bareAmount(line)) ?? []);
  const isTyped = ([, , gap, amount]: string[]) =>
    amount && isNumber(amount) && !(gap === "," && amount.includes(","));
  return rows.every(isTyped) ? rows.map(([, symbol, , amount]) => [symbol, amount]) : undefined;
}

/** Each sheet's rows that have anything in them. */
export async function rowsOf(file: File): Promise<{ sheets: Rows[]; isWorkbook: boolean }> {
  if (file.size > MOST_BYTES) throw new ReadError(`${file.name} is over 2 MB. Export only your holdings.`);
  const typed = typedRows(await file.text());
  if (typed) return { sheets: [typed], isWorkbook: false };
  try {
    const found = await sheetsOf(file);
    const sheets = found.map(({ rows }) =>
      Array.from(rows, (row) => row.map((text) => text.trim())).filter((row) => row.some(Boolean)),
    );
    return { sheets, isWorkbook: found.some(({ title }) => title) };
  } catch (error) {
    throw new ReadError((error as Error).message.replace(/(the|of|no) prices/, "$1 holdings"));
  }
}
