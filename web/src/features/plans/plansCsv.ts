/** The plans as a table for a spreadsheet. New columns go at the end. */
import { type Cell, tableOf } from "../../ui/download";
import { isoDate } from "../../ui/format";
import { doubtsInWords } from "../../widgets/plans/outcomeInWords";
import type { Booked } from "./book";

function rowOf({ listing, prices, plan, outcome }: Booked): Record<string, Cell | undefined> {
  const { opened, isLive } = outcome;
  const ifClosed = (cell: Cell) => (isLive || opened === undefined ? undefined : cell);
  return {
    symbol: listing.symbol,
    side: outcome.isShort ? "short" : "long",
    state: outcome.state,
    origin: plan.from,
    until: plan.until,
    shares: outcome.shares,
    entry: outcome.entry,
    stop: outcome.stop,
    target: outcome.target,
    currency: prices.security.currency,
    p_entry: plan.odds?.entry,
    p_stop_first: plan.odds?.stop,
    p_target_first: plan.odds?.target,
    opened: opened === undefined ? undefined : isoDate(opened),
    open_price: opened === undefined ? undefined : outcome.fill,
    closed: ifClosed(isoDate(outcome.day)),
    close_price: ifClosed(outcome.price),
    last_price: isLive ? outcome.price : undefined,
    dividends_per_share: outcome.dividends,
    at_risk: isLive ? outcome.atRisk : undefined,
    profit: outcome.profit,
    r_multiple: outcome.multiple,
    account_currency: outcome.currency,
    notes: doubtsInWords(outcome),
  };
}

export const plansTable = (plans: Booked[]): Cell[][] => tableOf(plans.map(rowOf));
