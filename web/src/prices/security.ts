/** What is known of the security that prices belong to. The twin of prices/security.py. */

export type Kind = "stock" | "fund" | "index" | "currency" | "coin" | "future" | "";

/** A cash payment for each share, in the unit of the quoted close. `date` is its ex-dividend day. */
export interface Dividend {
  date: string;
  amount: number;
}

/** An earnings report. The days are yyyy-mm-dd, and are equal where the date is known and not just estimated. */
export interface EarningsDate {
  first: string;
  last: string;
  /** Before the open or during trading, which moves that day's close, or after the close. */
  time: "before" | "after" | "unknown";
}

/** The facts that travel with a symbol's rows. Each is empty or null while it is unknown. */
export interface Security {
  /** Given when it is first stored, and kept through a rename or a new source. */
  id: string;
  isin: string;
  name: string;
  kind: Kind;
  /** An exchange_calendars name, such as XNYS, which gives its trading days. */
  exchange: string;
  /** The unit that prices are quoted in, which may be a hundredth, such as GBp. */
  currency: string;
  /** The number of shares that trade together. */
  lot: number | null;
  /** Past payments, oldest first. Empty where it is known to have paid none. */
  dividends: Dividend[] | null;
  /** Past and coming earnings dates, oldest first. */
  earnings: EarningsDate[];
}

/** Make a record from several that tell of one security. For each fact, the first that knows it counts. */
export function securityFrom(...records: (Partial<Security> | undefined)[]): Security {
  const first = <Fact extends keyof Security>(fact: Fact) => records.find((one) => one?.[fact])?.[fact];
  return {
    id: first("id") ?? "",
    isin: first("isin") ?? "",
    name: first("name") ?? "",
    kind: first("kind") ?? "",
    exchange: first("exchange") ?? "",
    currency: first("currency") ?? "",
    lot: first("lot") ?? null,
    dividends: first("dividends") ?? null,
    earnings: records.find((one) => one?.earnings?.length)?.earnings ?? [],
  };
}

/** Whether it is a stock or a fund, or nothing says otherwise. */
export const mayBeShare = ({ kind }: Security): boolean => kind === "stock" || kind === "fund" || !kind;
