/** The trades that bring holdings as near to some weights as whole shares and lots allow. */
import { smallestTrade } from "../forecasts/answers/trade";
import { isoDate } from "../prices/calendars";
import { sum } from "../support/matrices";
import { totalOf } from "./assets";
import type { Weights } from "./mix";
import { type Basis, settled, type Tradable, type Trade } from "./whatIf";

const CENT = 0.01;

export interface Order<Row extends Tradable = Tradable> extends Trade {
  row: Row;
}

/** A trade on its way from the exact one, which is `wanted`, to the `shares` that can be traded. */
interface Draft<Row extends Tradable> {
  row: Row;
  worth: number;
  lot: number;
  wanted: number;
  shares: number;
  /** The trade may close the position, but not pass zero. */
  keepsSide: boolean;
}

/** Take the noise of floats out of a number of shares or lots. */
const tidy = (number: number): number => Number(number.toPrecision(13));

const costOf = (drafts: Draft<Tradable>[], size: "wanted" | "shares"): number =>
  sum(drafts.map((draft) => draft[size] * draft.worth));

/** The shares in so many lots, or all that is held where those would go past it. */
function sharesIn(lots: number, { row, lot, keepsSide }: Draft<Tradable>): number {
  const [shares, held] = [tidy(lots * lot), row.holding.quantity];
  return keepsSide && (held + shares) * held < 0 ? -held : shares;
}

/** Buy whole lots for no more than `budget`. What is left goes to those that are furthest short of a lot. */
function roundPurchases(purchases: Draft<Tradable>[], budget: number): void {
  const scale = Math.min(Math.max(budget / costOf(purchases, "wanted"), 0), 1);
  for (const draft of purchases)
    draft.shares = sharesIn(Math.floor(tidy((scale * draft.wanted) / draft.lot)), draft);
  let left = budget - costOf(purchases, "shares");
  const lotsShort = ({ wanted, shares, lot }: Draft<Tradable>) => (wanted - shares) / lot;
  for (const draft of purchases.toSorted((a, b) => lotsShort(b) - lotsShort(a))) {
    const more = sharesIn(Math.round(draft.shares / draft.lot) + 1, draft);
    const cost = (more - draft.shares) * draft.worth;
    if (lotsShort(draft) >= 0.5 && cost < left + CENT / 10) [draft.shares, left] = [more, left - cost];
  }
}

/**
 * Sales go to the nearest lot, and a weight of zero closes a position with its odd shares. Purchases then leave at
 * least the cash that the weights do. The orders are the sales and then the purchases, the largest of each first.
 */
export function rebalancing<Row extends Tradable>(basis: Basis<Row>, weights: Weights) {
  const total = totalOf(basis.positions);
  const drafts = basis.rows.flatMap((row): Draft<Row>[] => {
    const { holding, worth, prices } = row;
    const weight = weights.get(holding.symbol);
    if (weight === undefined || !worth) return [];
    const wanted = (weight * total) / worth - holding.quantity;
    const lot = prices ? smallestTrade(prices) : CENT;
    return [{ row, worth, lot, wanted, shares: 0, keepsSide: weight * holding.quantity >= 0 }];
  });
  const purchases: Draft<Row>[] = [];
  for (const draft of drafts) {
    if (draft.wanted === -draft.row.holding.quantity) draft.shares = draft.wanted;
    else if (draft.wanted < 0) draft.shares = sharesIn(Math.round(draft.wanted / draft.lot), draft);
    else purchases.push(draft);
  }
  roundPurchases(purchases, costOf(drafts, "wanted") - costOf(drafts, "shares"));

  const orders = drafts
    .filter(({ shares }) => shares)
    .map(({ row, shares, worth }) => ({ row, shares, cost: shares * worth }))
    .sort((a, b) => Math.sign(a.cost) - Math.sign(b.cost) || Math.abs(b.cost) - Math.abs(a.cost));
  const [proceeds, spent] = [-1, 1].map((side) => sum(orders.map(({ cost }) => Math.max(side * cost, 0))));
  const traded = new Map(orders.map(({ row, shares }) => [row, shares]));
  return { ...settled(basis, traded, proceeds, spent), orders };
}

/** What a broker calls an order. One that passes zero is both of its parts. */
export function actionOf({ row: { holding }, shares }: Order): string {
  const [before, after] = [holding.quantity, holding.quantity + shares];
  if (holding.isCash) return shares < 0 ? "Sell" : "Buy";
  if (shares < 0) return after >= 0 ? "Sell" : before > 0 ? "Sell and sell short" : "Sell short";
  return before >= 0 ? "Buy" : after > 0 ? "Buy back and buy" : "Buy back";
}

/** The orders as a table to save, header first. A price is in its own unit, and a cost in the total's currency. */
export function ordersTable(
  orders: Order<Tradable & { price?: number; unit: string }>[],
  { currency, day }: { currency: string; day: number },
): (string | number)[][] {
  const header = "symbol,action,quantity,price,priced_in,price_date,cost,currency,quantity_after".split(",");
  const rows = orders.map((order) => {
    const { holding, price = 1, unit } = order.row;
    return [
      holding.symbol,
      actionOf(order),
      Math.abs(order.shares),
      Number(price.toPrecision(7)),
      unit,
      isoDate(day),
      Number(order.cost.toFixed(2)),
      currency,
      tidy(holding.quantity + order.shares),
    ];
  });
  return [header, ...rows];
}
