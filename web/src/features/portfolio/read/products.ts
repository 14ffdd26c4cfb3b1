/** Quantity times price equals value, in any language. That finds columns whose headers are not understood. */
import { isNumber } from "../../../prices/read";
import { isWrittenDate } from "../../../prices/read/dates";
import type { Mark } from "../../../prices/read/numbers";
import { isTicker } from "../../../prices/read/vocabulary";
import { unitIn } from "../../../risk/currencies";
import { isIsin } from "../../../risk/identity";
import { amountOf, bareAmount, isMoney } from "./amounts";
import type { Layout } from "./columns";
import type { Rows } from "./rows";

/** Prices and values are rounded for show. */
const TOLERANCE = 0.002;
/** Trying every three columns takes long, so only so much of a table is tried. */
const [MOST_ROWS, MOST_COLUMNS] = [20, 40];

type Columns = Layout["columns"];
type Product = [quantity: number, price: number, value: number];

/** Whether the product holds in most rows that have both its factors. A factor that is always 1 shows nothing. */
function holds([quantity, price, value]: Product, rows: number[][]): boolean {
  const filled = rows.filter((row) => row[quantity] && row[price]);
  const fitting = filled.filter(
    (row) => Math.abs(Math.abs((row[quantity] * row[price]) / row[value]) - 1) < TOLERANCE,
  );
  return 2 * fitting.length > filled.length && fitting.some((row) => row[quantity] !== 1 && row[price] !== 1);
}

const numbersIn = (rows: Rows, mark: Mark): number[][] =>
  rows.slice(0, MOST_ROWS).map((row) => row.map((text) => amountOf(text, mark)));

/** The decimal mark, if the table multiplies out with only one of them. */
export function markByProduct(
  rows: Rows,
  { quantity = -1, price = -1, value = -1 }: Columns,
): Mark | undefined {
  const marks = ([".", ","] as const).filter((mark) =>
    holds([quantity, price, value], numbersIn(rows, mark)),
  );
  return marks.length === 1 ? marks[0] : undefined;
}

/** The columns that say which security a row is, going by their cells. */
function labelColumns(cells: string[][]): Columns {
  const first = (isLabel: (text: string) => boolean, but?: number) => {
    const found = cells.findIndex(
      (own, at) => at !== but && own.length && own.every(isLabel) && new Set(own).size === own.length,
    );
    return found < 0 ? undefined : found;
  };
  const isWords = (text: string) => /\p{L}/u.test(text) && !isNumber(text) && unitIn(text) !== text;
  const symbol =
    first((text) => isWords(text) && isTicker(text) && !isIsin(text)) ??
    first(isIsin) ??
    first((text) => /^\d{4,6}$/.test(text));
  return { symbol, name: first((text) => isWords(text) && !isIsin(text), symbol) };
}

/** Add to the `known` columns those that the arithmetic shows. Undefined where it leaves a doubt. */
export function columnsByProduct(rows: Rows, known: Columns): Columns | undefined {
  const places = [...rows[0].keys()].slice(0, MOST_COLUMNS);
  const products = ([".", ","] as const).flatMap((mark) => {
    const numbers = numbersIn(rows, mark);
    const all = places.flatMap((a) => places.flatMap((b) => places.map((c): Product => [a, b, c])));
    return all.filter((product) => new Set(product).size === 3 && holds(product, numbers));
  });
  if (!products.length) return undefined;
  const held = rows.filter((row) => products[0].every((column) => /\d/.test(row[column] ?? "")));
  const cells = places.map((column) => held.map((row) => row[column]).filter(Boolean));
  // Trades and daily prices multiply out too, but their dates differ from row to row.
  if (cells.some((own) => new Set(own.filter((text) => !isNumber(text) && isWrittenDate(text))).size > 1))
    return undefined;

  // Either factor could be the quantity. It is no money, it multiplies the cost as well, and it is often whole.
  const evidence = (column: number) =>
    4 * Number(column !== known.price && !cells[column].some(isMoney)) +
    2 * new Set(products.filter(([first]) => first === column).map(([, second]) => second)).size +
    Number(!cells[column].some((text) => /[.,](\d\d?|\d{4,})$/.test(bareAmount(text))));
  const best = Math.max(...products.map(([first]) => evidence(first)));
  const likeliest = products.filter(([first]) => evidence(first) === best);
  if (new Set(likeliest.map(([first]) => first)).size > 1) return undefined;
  // Brokers tend to put what was paid before what it is worth.
  const [quantity, price, value] =
    likeliest.find(([, own]) => own === known.price) ?? (likeliest.at(-1) as Product);
  const labels = labelColumns(cells.map((own, at) => (products.flat().includes(at) ? [] : own)));
  const [symbol, name] = [known.symbol ?? labels.symbol, known.name ?? labels.name];
  const currency =
    known.currency ?? cells.findIndex((own) => own.length && own.every((text) => unitIn(text) === text));
  return (symbol ?? name) === undefined
    ? undefined
    : { ...known, symbol, name, quantity, price, value, currency };
}
