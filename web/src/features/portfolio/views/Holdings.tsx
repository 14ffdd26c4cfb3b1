import { useState } from "preact/hooks";
import { notesOnPrices } from "../../../prices/notes";
import { currencyOf, inWholes } from "../../../prices/units";
import { grossOf, totalOf } from "../../../risk/assets";
import { isCounted } from "../../../risk/holdings";
import { MAIN_CONFIDENCE, type Risk } from "../../../risk/losses";
import { riskShares, riskTable } from "../../../risk/riskTable";
import { paramsOf } from "../../../store/catalogue";
import { changeHoldings } from "../../../store/holdings";
import { Button } from "../../../ui/Button";
import { downloadCsv } from "../../../ui/download";
import { formatMoney, formatPercent, formatQuantity, isoDate, plural } from "../../../ui/format";
import { HoldingsActions } from "../../../widgets/HoldingsActions";
import { Meter } from "../../../ui/Meter";
import { href } from "../../../navigation/route";
import { OriginBadge } from "../../../widgets/symbol/OriginBadge";
import type { Analysis, Row } from "../analysis";
import { EditHolding } from "./HoldingForms";
import { money, sharesOf, whyLeftOut } from "./labels";
import { openMix } from "./WhatIf";

/** Laying out more rows than this at once would make the page stutter. */
const PAGE = 50;

interface Props {
  rows: Row[];
  analysis?: Analysis;
  risk?: Risk;
  /** False while the figures are those from before a change. */
  isCurrent: boolean;
}

/** The unit stays as it is shown, though the broker's price may have been what showed it. */
function dropBrokerPrice({ holding, unit }: Row): void {
  const quote = { price: NaN, unit: holding.quote?.unit ?? "" };
  void changeHoldings(`Accepted our price of ${holding.symbol}`, [{ ...holding, quote, unit }], [holding]);
}

function Name({ row }: { row: Row }) {
  const { holding, listing, price, unit, prices } = row;
  const shares = price
    ? `${formatQuantity(Math.abs(holding.quantity))} × ${formatMoney(price, unit)}`
    : sharesOf(holding.quantity);
  const doubt = prices && notesOnPrices(prices).at(0);
  return (
    <th scope="row">
      {listing ? <a href={href("forecast", paramsOf(listing))}>{holding.symbol}</a> : holding.symbol}{" "}
      {holding.quantity < 0 && <span class="badge warn">{holding.isCash ? "Borrowed" : "Short"}</span>}{" "}
      {listing && <OriginBadge {...listing} />}
      {!holding.isCash && (
        <small>{[shares, listing?.name || holding.name].filter(Boolean).join(" · ")}</small>
      )}
      {holding.quote && row.isDoubted && (
        <small class="doubt">
          Your file has it at {formatMoney(holding.quote.price, holding.quote.unit)}. Check the symbol, the
          currency and the date.{" "}
          <Button kind="link" onClick={() => dropBrokerPrice(row)}>
            Ours is right
          </Button>
        </small>
      )}
      {doubt && <small class="doubt">{doubt.message}</small>}
    </th>
  );
}

/** A holding's value in its own currency, for one that is not in the total. */
function ownValue({ holding, price, unit }: Row): string {
  const value = inWholes(holding.quantity * (holding.isCash ? 1 : (price ?? NaN)), unit);
  return Number.isNaN(value) ? "–" : money(value, currencyOf(unit));
}

function saveRisk(analysis: Analysis, horizon: number): void {
  const rows = analysis.rows.map((row) => ({ ...row, note: whyLeftOut(row) }));
  if (analysis.scenarios)
    downloadCsv(
      `portfolio-${isoDate(analysis.day)}.csv`,
      riskTable({ ...analysis, rows }, analysis.scenarios, horizon),
    );
}

export function Holdings({ rows, analysis, risk, isCurrent }: Props) {
  const [editing, setEditing] = useState<Row>();
  const [limit, setLimit] = useState(PAGE);
  const positions = analysis?.positions ?? [];
  const gross = grossOf(positions);
  const total = totalOf(positions);
  const shares = analysis && risk ? riskShares(analysis.rows, risk) : [];
  const widest = Math.max(...shares.map((share) => Math.abs(share) || 0));
  const sorted = rows
    .map((row, i) => ({ row, share: shares[i], rank: isCounted(row) ? shares[i] || 0 : -Infinity }))
    .sort((a, b) => b.rank - a.rank || 0);

  function figures(row: Row, share: number) {
    if (!analysis || row.worth === undefined) {
      return (
        <>
          <td class="number">{ownValue(row)}</td>
          <td class="muted left-out">{whyLeftOut(row)}</td>
        </>
      );
    }
    const value = row.holding.quantity * row.worth;
    return (
      <>
        <td class="number">
          {money(value, analysis.currency, gross)}
          {total > 0 && <small>{formatPercent(value / total)} of value</small>}
        </td>
        <td class="risk-share">
          <Meter share={share / widest} isGain={share < 0} />
          {formatPercent(share)}
        </td>
      </>
    );
  }

  return (
    <section class="card stack tight" aria-label="Holdings">
      <div class="row spread">
        <h2>{plural(rows.length, "holding")}</h2>
        <HoldingsActions />
      </div>
      <table class="holdings">
        <thead>
          <tr>
            <th>Holding</th>
            <th class="number">Value</th>
            <th>Share of the risk</th>
            <th>
              <span class="visually-hidden">Change</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {sorted.slice(0, limit).map(({ row, share }) => (
            <tr key={row.holding.symbol}>
              <Name row={row} />
              {figures(row, share)}
              <td class="number">
                <Button
                  kind="quiet"
                  aria-label={`Edit ${row.holding.symbol}`}
                  onClick={() => setEditing(row)}
                >
                  Edit
                </Button>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > limit && (
        <Button onClick={() => setLimit(limit + PAGE)}>Show more ({rows.length - limit} left)</Button>
      )}
      {analysis && risk && (
        <div class="row spread">
          <p class="muted small">
            A share of the risk is that holding's part of the loss in the worst {100 - MAIN_CONFIDENCE}% of
            outcomes. Below zero, it offsets the others.{" "}
            <Button kind="link" onClick={openMix}>
              Try another mix
            </Button>
          </p>
          <Button disabled={!isCurrent} onClick={() => saveRisk(analysis, risk.horizon)} icon="download">
            Download CSV
          </Button>
        </div>
      )}
      {editing && <EditHolding line={editing} onClose={() => setEditing(undefined)} />}
    </section>
  );
}
