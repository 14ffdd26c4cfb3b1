import { doubtfulJumps } from "../../../prices/notes";
import { currencyOf } from "../../../prices/units";
import { grossOf, totalOf } from "../../../risk/assets";
import type { Part, Replay } from "../../../risk/crashes";
import { isCounted } from "../../../risk/holdings";
import { MARKET_NAME } from "../../../risk/market";
import { Dialog } from "../../../ui/Dialog";
import { formatChange, formatDay, formatNumber } from "../../../ui/format";
import { ScrollingTable } from "../../../ui/ScrollingTable";
import type { Analysis, Row } from "../analysis";
import { money, signedMoney } from "./labels";

interface Props extends Replay {
  name: string;
  about: string;
  /** Its first and last day, if it is a stretch of the past. */
  start?: number;
  end?: number;
  analysis: Analysis;
  onClose: () => void;
}

function sourceOf({ times, until, after }: NonNullable<Part["standIn"]>): string {
  const source =
    times === undefined
      ? "your other holdings"
      : `${MARKET_NAME} × ${formatNumber(times, Math.abs(times) < 0.1 ? 2 : 1)}`;
  if (until) return `${source}, until its own prices begin on ${formatDay(until)}`;
  return after ? `${source}, after its own prices end on ${formatDay(after)}` : source;
}

/** One crash, holding by holding, the largest loss first. */
export function ByHolding({ name, about, start, end, change, parts, analysis, onClose }: Props) {
  const { rows, positions, currency } = analysis;
  const [total, gross] = [totalOf(positions), grossOf(positions)];
  const shown = rows
    .map((row, i) => ({ row, value: positions[i].value, ...parts[i] }))
    .filter(({ row }) => isCounted(row))
    .sort((a, b) => a.change - b.change);
  const unrated = new Set(
    shown.filter(({ lacksRates }) => lacksRates).map(({ row }) => currencyOf(row.unit)),
  );
  const doubtsOn = ({ prices }: Row) => (prices && start && end ? doubtfulJumps(prices, start, end) : []);
  return (
    <Dialog title={name} onClose={onClose}>
      <p>
        <span class="muted">{about}.</span> Your {money(total, currency, gross)} would become{" "}
        <b>{money(total + change, currency, gross)}</b>.
      </p>
      <ScrollingTable label="By holding" class="by-holding">
        <thead>
          <tr>
            <th>Holding</th>
            <th class="number">Change</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ row, value, change: own, standIn }) => (
            <tr key={row.holding.symbol}>
              <th scope="row">
                {row.holding.symbol}
                {standIn && <small>{(start ? "Stand-in: " : "") + sourceOf(standIn)}</small>}
                {doubtsOn(row).map(({ message }) => (
                  <small key={message}>{message}</small>
                ))}
              </th>
              <td class="number">
                {signedMoney(own, currency, gross)}
                <small>{formatChange(own / Math.abs(value), 0)}</small>
              </td>
            </tr>
          ))}
        </tbody>
      </ScrollingTable>
      <p class="muted small">
        {parts.some(({ standIn }) => standIn) &&
          `${start ? "A holding with no prices from then follows a stand-in. " : ""}“× 2” means that it moves about twice as far as the market each day, going by its own past. `}
        {unrated.size > 0 &&
          `There are no rates for ${[...unrated].join(" or ")} from then, so currency moves are left out.`}
        {!start && analysis.exchangeRates.size > 0 && "Exchange rates stay as they are."}
      </p>
    </Dialog>
  );
}
