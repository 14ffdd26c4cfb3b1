/** Rows that carry a share's symbol, though their quantity counts contracts or face value. */
import words from "./words.json";

const CONTRACT_KIND = new RegExp(`(?<!\\p{L})(${words.contract})(?!\\p{L})`, "iu");
/** A fund of futures or of covered calls trades as a share does. */
const FUND_KIND = /etf|fund|managed|covered/i;
/** AAPL240621C00200000, AAPL 06/21/2024 200.00 C, CALL APPLE INC and AAPL Jun 21 $200 Call. */
const OPTION = /\d{6}[CP]\d|\d.* \$?\d+(\.\d+)? ?(C|P|call|put)$|^(call|put) /i;
/** A coupon, and then a date. */
const BOND = /\d ?%.*(\d\d[/.-]\d\d|20\d\d)/;

export interface Marks {
  /** The symbol and the name. */
  labels: string[];
  kind: string;
  /** Its strike, or whether it is a call or a put. */
  strike: string;
  multiplier: number;
}

export function isContract({ labels, kind, strike, multiplier }: Marks): boolean {
  if (/[1-9cp]/i.test(strike) || multiplier > 1) return true;
  if (FUND_KIND.test([kind, ...labels].join(" "))) return false;
  return CONTRACT_KIND.test(kind) || labels.some((label) => OPTION.test(label) || BOND.test(label));
}
