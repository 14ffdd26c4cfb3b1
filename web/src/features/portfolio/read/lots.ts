/** What one row of a table of holdings is: a lot, cash, a total, or nothing that can be read. */
import { isWrittenDate } from "../../../prices/read/dates";
import { CURRENCIES, hasHundredths, unitIn, unitOf } from "../currencies";
import { cash, type Holding } from "../holdings";
import type { Layout, Role } from "./columns";
import words from "./words.json";

const whole = (pattern: string) => new RegExp(`^(${pattern})$`, "i");
const word = (pattern: string) => new RegExp(`(?<!\\p{L})(${pattern})(?!\\p{L})`, "iu");

const NOTHING = /^([-–—]*|n\/a)$/i;
const MENTIONS_CASH = word(words.cash);
const IS_CASH = whole(`\\$?(\\w{3} )?(${words.cash})( balance| \\(.*\\)|[ :_-]\\w{3})?`);
const MENTIONS_TOTAL = word(words.total);
const IS_TOTAL = whole(`((account|portfolio|positions) )?(${words.total})( value| \\(?\\w{3}\\)?)?:?`);
const IS_SHORT = whole(words.short);
const IS_SALE = whole(words.sale);
const LONGEST_NAME = 120;

export type Reading =
  { lot: Holding } | { kind: "total" | "aside" | "unreadable" | "sale" | "money"; label: string };

/** Without the marks that keep a spreadsheet from running a cell or taking it for a number. */
const textOf = (cell = ""): string =>
  NOTHING.test(cell) ? "" : cell.replace(/^'|^="(.*)"$/, "$1").slice(0, LONGEST_NAME);

/** `amountOf` may have to ask for the decimal mark, unless the amount `isOptional`. */
export function readingOf(
  row: string[],
  { headers, columns }: Layout,
  amountOf: (text: string, isOptional?: boolean) => number,
): Reading {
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
  if (IS_SALE.test(cell("side"))) return { kind: "sale", label };
  if (/\d/.test(written) && /[$€£¥₹%]/.test(written)) return { kind: "money", label };
  const quantity = amountOf(written);
  // A date where the symbol should be is one purchase of the holding above, which has the sum.
  if (label.length > 7 && /^\d/.test(label) && isWrittenDate(label)) return { kind: "aside", label };
  if (!(symbol || name) || Number.isNaN(quantity)) return { kind: "unreadable", label };
  const quoted = unit || unitIn(`${header("price")} ${cell("price")}`);
  return {
    lot: {
      symbol: symbol || name,
      quantity: IS_SHORT.test(cell("side")) ? -Math.abs(quantity) : quantity,
      name: symbol && name,
      // A broker's pounds don't say whether a file of prices is in pounds or in pence.
      unit: unitOf(cell("pricedIn")) || (hasHundredths(quoted) ? "" : quoted),
      quote: price || quoted ? { price, unit: quoted } : undefined,
    },
  };
}
