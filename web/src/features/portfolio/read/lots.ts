/** What one row of a table of holdings is: a lot, cash, a total, or nothing that can be read. */
import { isWrittenDate } from "../../../prices/read/dates";
import { CURRENCIES, hasHundredths, unitIn } from "../../../risk/currencies";
import { unitOf } from "../../../prices/units";
import { cash, type Holding } from "../../../risk/holdings";
import { isMoney } from "./amounts";
import { kindOf, type Role } from "./columns";
import { isContract } from "./contracts";
import type { Table } from "./tables";
import words from "./words.json";

const whole = (pattern: string) => new RegExp(`^(${pattern})$`, "i");
const word = (pattern: string) => new RegExp(`(?<!\\p{L})(${pattern})(?!\\p{L})`, "iu");

const NOTHING = /^([-–—]*|n\/a)$/i;
export const MENTIONS_CASH = word(words.cash);
const IS_CASH = whole(`\\$?(\\w{3} )?(${words.cash})( balance| \\(.*\\)|[ :_-]\\w{3})?`);
const MENTIONS_TOTAL = word(words.total);
const IS_TOTAL = whole(`((account|portfolio|positions) )?(${words.total})( value| \\(?\\w{3}\\)?)?:?`);
const IS_SHORT = whole(words.short);
const IS_LONG = whole(words.long);
/** Headers of a column that says nothing but long or short. */
const SIDES_ONLY = /^(side|l(ong)?\W*s(hort)?|direction)$/i;
const IS_SALE = whole(words.sale);
const LONGEST_NAME = 120;

export type Reading =
  | { lot: Holding }
  | { kind: "total" | "aside" | "unreadable" | "sale" | "money" | "contract"; label: string };

/** A cell's text, without the marks that keep a spreadsheet from running it or taking it for a number. */
const textOf = (cell = ""): string =>
  NOTHING.test(cell) ? "" : cell.replace(/^'|^="(.*)"$/, "$1").slice(0, LONGEST_NAME);

/** Among purchases a bare S is a sale. Elsewhere it is a short. */
function sideOf(text: string, table: Table): "long" | "short" | "sale" | "unknown" {
  const column = table.columns.side ?? -1;
  if (/^s$/i.test(text)) {
    const hasPurchases = kindOf(table) === "purchases" || table.rows.some((row) => /^b$/i.test(row[column]));
    return hasPurchases ? "sale" : "short";
  }
  if (IS_SHORT.test(text)) return "short";
  if (IS_SALE.test(text)) return "sale";
  return text && !IS_LONG.test(text) && SIDES_ONLY.test(table.headers[column]) ? "unknown" : "long";
}

/** Read one row. `amountOf` may have to ask for the decimal mark, unless the amount `isOptional`. */
export function readingOf(
  row: string[],
  table: Table,
  amountOf: (text: string, isOptional?: boolean) => number,
): Reading {
  const { headers, columns } = table;
  const cell = (role: Role) => textOf(row[columns[role] ?? -1]);
  const header = (role: Role) => headers[columns[role] ?? -1] ?? "";
  const [symbol, name, written] = [cell("symbol").replace(/\*+$/, ""), cell("name"), cell("quantity")];
  const label = symbol || name || textOf(row.find((text) => /\p{L}/u.test(text)));
  const price = amountOf(cell("price"), true);
  const unit = unitOf(cell("pricedIn")) || unitOf(cell("currency"));

  // TOTAL, CASH and USD are also tickers, but those have a price. A spreadsheet's total may add up prices too.
  const isPriced = Boolean(written && price && price !== 1);
  if (written ? IS_TOTAL.test(label) && !(isPriced && symbol && name) : MENTIONS_TOTAL.test(label))
    return { kind: "total", label };
  if (!symbol && !name && !written && row.some((text) => IS_TOTAL.test(text)))
    return { kind: "total", label };
  // A statement prices each foreign balance in its base currency.
  if (
    CURRENCIES.includes(label) &&
    /^(forex|cash|currency)$/i.test(cell("kind")) &&
    /\d/.test(written) &&
    !symbol
  )
    return { lot: cash(amountOf(written), label) };
  const isCurrency = CURRENCIES.includes(label) && (price === 1 || unit === label) && !isPriced;
  const isCashFund = MENTIONS_CASH.test(`${label} ${name}`) && (!written || price === 1);
  if (isCurrency || isCashFund || (IS_CASH.test(label) && !isPriced)) {
    // Some brokers put the currency under "Value", and the amount in a nameless column after it.
    const next = (columns.value ?? NaN) + 1;
    const texts = [written, cell("value"), headers[next] === "" ? textOf(row[next]) : ""];
    const at = texts.findIndex((text) => /\d/.test(text));
    const amount = at < 0 ? NaN : amountOf(texts[at]);
    if (Number.isNaN(amount)) return { kind: "unreadable", label };
    const stated = unitIn(texts[at]) || (at > 0 && unitIn(`${header("value")} ${cell("value")}`));
    return { lot: cash(amount, stated || unit || unitIn(label)) };
  }

  if (!row.some((text) => /\d/.test(text)) && !symbol) return { kind: "aside", label };
  if (!written && row.filter(Boolean).length < 2 && /\s/.test(label)) return { kind: "aside", label };
  const multiplier = amountOf(cell("multiplier"), true);
  if (isContract({ labels: [symbol, name], kind: cell("kind"), strike: cell("strike"), multiplier }))
    return { kind: "contract", label };
  // A column of kinds may give the side instead, but its S may be a stock.
  const kindAsSide = IS_SHORT.test(cell("kind")) || IS_SALE.test(cell("kind")) ? cell("kind") : "";
  const side = sideOf(cell("side") || kindAsSide, table);
  if (side === "sale") return { kind: "sale", label };
  if (isMoney(written)) return { kind: "money", label };
  const sold = Math.abs(amountOf(cell("shortQuantity"))) || 0;
  const quantity = sold ? (amountOf(written) || 0) - sold : amountOf(written);
  // A date where the symbol should be is one purchase of the holding above, which has the sum.
  if (label.length > 7 && /^\d/.test(label) && isWrittenDate(label)) return { kind: "aside", label };
  if (!(symbol || name) || Number.isNaN(quantity) || side === "unknown") return { kind: "unreadable", label };
  const isShort = side === "short" || /^[^\d]*[-−(].*[1-9]/.test(cell("value"));
  const quoted = unit || unitIn(`${header("price")} ${cell("price")}`);
  return {
    lot: {
      symbol: symbol || name,
      quantity: isShort ? -Math.abs(quantity) : quantity,
      name: symbol && name,
      // A broker's pounds don't say whether a file of prices is in pounds or in pence.
      unit: unitOf(cell("pricedIn")) || (hasHundredths(quoted) ? "" : quoted),
      quote: price || quoted ? { price, unit: quoted } : undefined,
    },
  };
}
