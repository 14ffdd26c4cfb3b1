/** The dividends that a security is expected to pay. The twin of prices/dividends.py. */
import { datesAhead } from "./calendars";
import type { Prices } from "./prices";

const YEAR_DAYS = 365;

export interface ExpectedDividends {
  /** The cash for each share that goes ex-dividend on each coming trading day. */
  amounts: number[];
  /** The coming year's dividends, as a share of the price now. */
  yearlyYield: number;
  /** Where it is unknown, the amounts and the yield are zero. */
  basis: "known" | "typed" | "unknown";
}

/** The dividends of the `days` trading days after the row `origin`, when the price is now `price`. */
export function expectedDividends(
  prices: Prices,
  origin: number,
  days: number,
  price: number,
  typedYield?: number,
): ExpectedDividends {
  const { security } = prices;
  const sessions = datesAhead({ days: prices.days.subarray(0, origin + 1), security }, days).days;
  const amounts = sessions.map(
    (day, i) => ((day - (sessions[i - 1] ?? prices.days[origin])) * (typedYield ?? 0) * price) / YEAR_DAYS,
  );
  return {
    amounts,
    yearlyYield: typedYield ?? 0,
    basis: typedYield !== undefined ? "typed" : security.dividends ? "known" : "unknown",
  };
}
