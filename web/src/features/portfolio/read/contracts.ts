/** Rows that carry a share's symbol, though their quantity counts contracts or face value. */
import vocabulary from "@spec/holdings.json";

const word = (pattern: string) => new RegExp(`(?<!\\p{L})(${pattern})(?!\\p{L})`, "iu");

const CONTRACT_KIND = word(vocabulary.contract);
const BOND_KIND = word(vocabulary.bond);
/** A fund of futures, of bonds or of covered calls trades as a share does. */
const FUND_KIND = /etf|fund|fonds|managed|covered/i;
/** AAPL240621C00200000, AAPL 06/21/2024 200.00 C, CALL APPLE INC and AAPL Jun 21 $200 Call. */
const OPTION = /\d{6}[CP]\d|\d.* \$?\d+(\.\d+)? ?(C|P|call|put)$|^(call|put) /i;
/** A coupon, and then a date. */
const BOND = /\d ?%.*(\d\d[/.-]\d\d|20\d\d)/;
/** A bond goes by a longer code: a WKN, a CUSIP or an ISIN. */
const TICKER = /^[A-Z\d]{1,5}([.-][A-Z]+)*$/i;

interface Marks {
  symbol: string;
  name: string;
  kind: string;
  /** Its strike, or whether it is a call or a put. */
  strike: string;
  multiplier: number;
  /** As written, with any unit. */
  price: string;
  /** Its value over its quantity times its price. NaN if the row doesn't show it. */
  scale: number;
}

/** Whether a price is for this many units, as a bond's is for 100. Accrued interest adds a little to the value. */
export const isPricedPer = (units: number, scale: number): boolean => Math.abs(scale * units - 1) < 0.08;

export function isContract({ symbol, name, kind, strike, multiplier, price, scale }: Marks): boolean {
  if (/[1-9cp]/i.test(strike) || multiplier > 1 || price.includes("%")) return true;
  if (FUND_KIND.test([kind, symbol, name].join(" "))) return false;
  const mayBeBond = !TICKER.test(symbol) && !(scale > 0.1);
  if (mayBeBond && (BOND_KIND.test(kind) || isPricedPer(100, scale))) return true;
  return CONTRACT_KIND.test(kind) || [symbol, name].some((label) => OPTION.test(label) || BOND.test(label));
}
