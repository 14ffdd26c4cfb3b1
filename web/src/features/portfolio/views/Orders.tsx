import { isLotUnknown } from "../../../forecasts/answers/trade";
import { actionOf, type Order, ordersTable } from "../../../risk/rebalancing";
import { Button } from "../../../ui/Button";
import { downloadCsv } from "../../../ui/download";
import { formatDay, formatMoney, formatQuantity, isoDate, plural } from "../../../ui/format";
import type { Analysis, Row } from "../analysis";
import { money, symbolsOf } from "./labels";

interface Props {
  orders: Order<Row>[];
  basis: Analysis;
  /** False while newer figures are on their way. */
  isReady: boolean;
}

/** The list of trades that reaches a mix. */
export function Orders({ orders, basis, isReady }: Props) {
  if (!orders.length) return <p class="muted small">No trade brings your holdings nearer to this mix.</p>;
  const rows = orders.map(({ row }) => row);
  const [lotless, doubted] = [
    rows.filter(({ prices }) => prices && isLotUnknown(prices)),
    rows.filter(({ isDoubted }) => isDoubted),
  ];
  const largest = Math.max(...orders.map(({ cost }) => Math.abs(cost)));
  const save = () => downloadCsv(`trades-${isoDate(basis.day)}.csv`, ordersTable(orders, basis));
  return (
    <section class="stack tight orders" aria-label="Trades">
      <div class="row spread">
        <h3>{plural(orders.length, "trade")} to reach it</h3>
        <Button disabled={!isReady} onClick={save} icon="download">
          Download trades
        </Button>
      </div>
      <ul class="entries">
        {orders.map((order) => {
          const { holding, price, unit } = order.row;
          return (
            <li key={holding.symbol}>
              <span>
                {actionOf(order)} <b>{holding.symbol}</b>{" "}
                <span class="muted">
                  {formatQuantity(Math.abs(order.shares))} {price ? `× ${formatMoney(price, unit)}` : unit}
                </span>
              </span>
              <span class="number">{money(Math.abs(order.cost), basis.currency, largest)}</span>
            </li>
          );
        })}
      </ul>
      {lotless.length > 0 && (
        <p class="notice warn">
          The board lot of {symbolsOf(lotless)} is unknown, so these are single shares. Set it on the symbol's
          own page, under “Prices in”.
        </p>
      )}
      {doubted.length > 0 && (
        <p class="notice warn">Your file's price of {symbolsOf(doubted)} is far from ours. Check it first.</p>
      )}
      <p class="muted small">
        At the closes of {formatDay(basis.day)}, before fees and tax. This is the arithmetic of the mix that
        you set, not advice.
      </p>
    </section>
  );
}
