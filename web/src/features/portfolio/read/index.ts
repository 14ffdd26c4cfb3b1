/** A broker's export, a spreadsheet or a few pasted lines in; holdings out. Touches no DOM. */
import { countRows, refusal, someOf } from "../../../prices/messages";
import { isNumber, markOf, markVotes, ReadError } from "../../../prices/read";
import type { Mark } from "../../../prices/read/numbers";
import { type Holding, identityOf, keyOfHolding, merged } from "../../../risk/holdings";
import { settingsIn, type TotalSettings } from "../../../risk/holdingsTable";
import { groupBy } from "../../../support/lists";
import { amountOf, bareAmount, readsTwoWays } from "./amounts";
import type { Table } from "./columns";
import { exportedCells, MENTIONS_CASH, type Reading, readingOf, withoutPurchases } from "./lots";
import { markByProduct } from "./products";
import { type Rows, rowsOf } from "./rows";
import { type Chosen, notHoldings, tablesOf } from "./tables";

/** What a user may say about a file. */
export interface Answers {
  decimal?: Mark;
  columns?: Chosen;
}

export interface Found {
  holdings: Holding[];
  /** Only the site's own export has any. */
  settings: TotalSettings;
  /** What was added up or skipped. */
  notes: string[];
  /** A sentence for each cause, which names what is not among the holdings. */
  leftOut: string[];
}

const MOST_NAMED = 20;
const CAUSES = {
  unreadable: "with no symbol, or no readable quantity or side",
  money: "in money or percent, not shares",
  contract: "of options, futures or bonds, which can't be forecast",
  block: "of funds that are priced for 10,000 units",
};

function markIn({ rows, columns }: Table): Mark | undefined {
  const voted = (cells: string[]) => markOf(markVotes(cells.map(bareAmount)).votes);
  const quantities = rows.map((row) => row[columns.quantity ?? 0] ?? "");
  const isOurExport = columns.pricedIn !== undefined && !quantities.join("").includes(",");
  return isOurExport ? "." : (voted(quantities) ?? voted(rows.flat()) ?? markByProduct(rows, columns));
}

function readingsOf(table: Table, name: string, decimal?: Mark): Reading[] {
  const mark = markIn(table) ?? decimal;
  function amount(text: string, isOptional = false): number {
    if (mark || !readsTwoWays(text)) return amountOf(text, mark);
    if (isOptional) return NaN;
    throw refusal("decimalMark", { name, example: text }, { kind: "decimal", example: text });
  }
  // An unquoted 1,250 pushes every later cell one column on.
  const pushed = table.rows.find((row) => isNumber(row[table.headers.length] ?? ""));
  if (pushed) {
    throw new ReadError(
      `${name} has more cells than columns in the row “${pushed.slice(0, 4).join(", ")}”. ` +
        "Write its numbers without commas, or put them in quotes.",
    );
  }
  // A statement that sums each holding and then lists its lots would count it twice.
  const isSummed = table.rows.some((row) => row.includes("Summary"));
  const rows = table.rows.filter((row) => !(isSummed && row.includes("Lot")));
  return withoutPurchases(rows.map((row) => readingOf(row, table, amount)));
}

const lotsIn = (readings: Reading[]): Holding[] => readings.flatMap((one) => ("lot" in one ? [one.lot] : []));

function bySymbol(holdings: Holding[]): Map<string, Holding[]> {
  const securities = holdings.filter(({ isCash }) => !isCash);
  return groupBy(securities, (one) => keyOfHolding(identityOf(one)));
}

/** Leave out the tabs that repeat others. A workbook may list each holding on a tab by kind, and on one of all. */
function withoutRepeats(sheets: Reading[][]): Reading[][] {
  const sums = sheets.map((sheet) =>
    merged(lotsIn(sheet)).map(({ symbol, quantity }) => `${symbol} ${quantity}`),
  );
  const covers = (a: number, b: number) => sums[b].every((sum) => sums[a].includes(sum));
  return sheets.filter(
    (_, at) => !sums.some((_, other) => covers(other, at) && (other < at || !covers(at, other))),
  );
}

/** Whether a statement gives its cash in a summary, apart from the holdings. */
function hasCashApart(sheets: Rows[], tables: Table[]): boolean {
  const used = new Set(tables.flatMap(({ rows }) => rows));
  const isAmount = (text: string) => isNumber(text) && /[1-9]/.test(text);
  return sheets
    .flat()
    .some((row) => !used.has(row) && MENTIONS_CASH.test(row.join(" ")) && row.some(isAmount));
}

export async function readHoldings(file: File, answers: Answers = {}): Promise<Found> {
  const { name } = file;
  const { sheets, isWorkbook } = await rowsOf(file);
  const decimal = isWorkbook ? "." : answers.decimal;
  const tables = tablesOf(sheets, name, answers.columns);
  const bySheet = tables.map((own) => own.flatMap((table) => readingsOf(table, name, decimal)));
  const counted = withoutRepeats(bySheet);
  const readings = counted.flat();
  const labels = (kind: string) =>
    readings.flatMap((one) =>
      "kind" in one && one.kind === kind ? [one.label || "a row with no symbol"] : [],
    );
  if (labels("sale").length) throw notHoldings(name, "trades");
  const lots = lotsIn(readings);
  const inMoney = labels("money");
  // Then the bare numbers in the same column are likely to be money too.
  if (inMoney.length > lots.length)
    throw new ReadError(`${name} gives ${inMoney[0]} in money or percent. Give the number of shares.`);

  const some = (items: string[]) => someOf(items.slice(0, MOST_NAMED), items.length);
  const leftOut = Object.entries(CAUSES)
    .filter(([kind]) => labels(kind).length)
    .map(([kind, cause]) => `Left out ${countRows(labels(kind).length)} ${cause}: ${some(labels(kind))}.`);
  const holdings = merged(lots);
  if (!holdings.length)
    throw new ReadError(
      [`${name} has no row with both a symbol and a number of shares.`, ...leftOut].join(" "),
    );
  if (!holdings.some(({ isCash }) => isCash) && hasCashApart(sheets, tables.flat()))
    leftOut.push("Left out the cash, which the file lists apart from the holdings. Add it as “cash”.");
  const [ofLots, ofHoldings] = [bySymbol(lots), bySymbol(holdings)];
  const repeated = [...ofLots].filter(([key, own]) => own.length > (ofHoldings.get(key)?.length ?? 1));
  const totals = labels("total");
  const notes = [
    repeated.length && `Added up the lots of ${some(repeated.map(([key]) => key))}.`,
    bySheet.some((sheet) => lotsIn(sheet).length && !counted.includes(sheet)) &&
      "Skipped a tab that repeats another's holdings.",
    totals.length && `Skipped ${countRows(totals.length)} of totals.`,
  ];
  const settings = settingsIn(
    tables.flat().flatMap((table) => table.rows.map((row) => exportedCells(row, table))),
  );
  return { holdings, settings, notes: notes.filter((note) => typeof note === "string"), leftOut };
}
