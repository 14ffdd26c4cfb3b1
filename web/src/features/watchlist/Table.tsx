import contract from "@spec/contract.json";
import { useMemo, useState } from "preact/hooks";
import { describeAge } from "../../prices/calendars";
import { paramsOf } from "../../store/catalogue";
import { band, odds as oddsOf, type Odds } from "../../forecasts/distribution";
import { quotedAt } from "../../forecasts/quoted";
import { typedYield } from "../../store/yields";
import { href, route, setParams } from "../../navigation/route";
import { Change } from "../../ui/Change";
import { OddsBar } from "../../ui/OddsBar";
import { OriginBadge } from "../../widgets/symbol/OriginBadge";
import { dayOf, formatChange, formatMoney, formatNumber, formatPercent } from "../../ui/format";
import { expectedMove } from "../../forecasts/options";
import { StarButton } from "../../widgets/symbol/StarButton";
import type { Row } from "./rows";

/** Laying out more rows than this at once would make the page stutter. */
const PAGE = 500;
const UNUSUAL = 0.1;
const VERY_RARE = 0.01;

interface Figures extends Row {
  /** Log returns. */
  range: number[];
  expected: number;
  odds: Odds;
}

const COLUMNS: Record<string, [title: string, order: (row: Figures) => number | string]> = {
  symbol: ["Symbol", ({ listing }) => listing.symbol],
  price: ["Last price", ({ close }) => close],
  move: ["Last move", ({ move }) => move],
  unusual: ["How unusual", ({ tailChance }) => -tailChance],
  range: ["Likely range", ({ range }) => range[1] - range[0]],
  expected: ["Expected move", ({ expected }) => expected],
  odds: ["Down · flat · up", ({ odds }) => odds[2] - odds[0]],
};

function figuresOf(row: Row, horizon: number): Figures {
  const quantiles = row.forecast
    ? quotedAt(row.forecast, horizon, { dividendYield: typedYield(row.listing) })
    : [];
  return { ...row, range: band(quantiles, 80), expected: expectedMove(quantiles), odds: oddsOf(quantiles) };
}

function Unusual({ tailChance }: Row) {
  if (!(tailChance < UNUSUAL))
    return <span class="muted">{Number.isNaN(tailChance) ? "–" : "Ordinary"}</span>;
  if (tailChance < VERY_RARE) return <span class="badge bad">Very rare move</span>;
  return <span class="badge warn">1 day in {Math.round(1 / tailChance)}</span>;
}

function Cells({ row, horizon }: { row: Row; horizon: number }) {
  const { listing, close, move, range, expected, odds, problem } = figuresOf(row, horizon);
  const price = (logReturn: number) => formatMoney(close * Math.exp(logReturn), "", close);
  // Unless other days were chosen here, a symbol opens on its own month.
  const days = horizon === contract.defaultHorizon ? undefined : horizon;
  return (
    <tr>
      <th scope="row">
        <StarButton listing={listing} />
        <a href={href("forecast", { ...paramsOf(listing), days })}>{listing.symbol}</a>{" "}
        <OriginBadge {...listing} />
        <small>{listing.name}</small>
      </th>
      {problem ? (
        <td colSpan={6} class="muted">
          {problem}
        </td>
      ) : (
        <>
          <td class="number">
            {formatMoney(close, listing.currency)}
            <small>{describeAge(dayOf(listing.last))}</small>
          </td>
          <td class="number">
            <Change by={move} decimals={2} />
          </td>
          <td class="number">
            <Unusual {...row} />
          </td>
          <td class="number">
            {range.map(price).join(" to ")}
            <small>{range.map((end) => formatChange(Math.expm1(end))).join(" to ")}</small>
          </td>
          <td class="number">
            ±{formatPercent(expected, 1)}
            <small>expected</small>
          </td>
          <td class="number">
            <span class="muted" aria-hidden="true">
              ▼{" "}
            </span>
            {odds.map((chance) => formatPercent(chance)).join(" · ")}
            <span class="muted" aria-hidden="true">
              {" "}
              ▲
            </span>
            <OddsBar odds={odds} />
          </td>
        </>
      )}
    </tr>
  );
}

/** Rows arrive in groups, and those already drawn are left alone. */
function Line(props: { row: Row; horizon: number }) {
  return useMemo(() => <Cells {...props} />, [props.row, props.horizon, typedYield(props.row.listing)]);
}

/**
 * The rows in order. `by` is a column's key, with a minus before it for highest first. Rows with no figure go
 * last.
 */
function sorted(rows: Row[], horizon: number, by: string): Row[] {
  const key = by.replace("-", "");
  if (!Object.hasOwn(COLUMNS, key)) return rows;
  const sign = by === key ? 1 : -1;
  const ranked = rows.map((row) => ({ row, rank: COLUMNS[key][1](figuresOf(row, horizon)) }));
  ranked.sort(
    ({ rank: a }, { rank: b }) =>
      Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || sign * (Number(a > b) - Number(a < b)),
  );
  return ranked.map(({ row }) => row);
}

export function Table({ rows, horizon }: { rows: Row[]; horizon: number }) {
  const [limit, setLimit] = useState(PAGE);
  const { sort = "" } = route.value.params;
  return (
    <>
      <table class="watchlist">
        <thead>
          <tr>
            {Object.entries(COLUMNS).map(([key, [title]]) => {
              const order = sort === key ? "ascending" : sort === `-${key}` ? "descending" : undefined;
              const next = order === "descending" || (!order && key === "symbol") ? key : `-${key}`;
              return (
                <th key={key} class={key === "symbol" ? "" : "number"} aria-sort={order}>
                  <button type="button" onClick={() => setParams({ sort: next }, { replace: true })}>
                    {title}
                  </button>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {sorted(rows, horizon, sort)
            .slice(0, limit)
            .map((row) => (
              <Line key={`${row.listing.from} ${row.listing.symbol}`} row={row} horizon={horizon} />
            ))}
        </tbody>
      </table>
      {rows.length > limit && (
        <button type="button" class="button" onClick={() => setLimit(limit + PAGE)}>
          Show more ({formatNumber(rows.length - limit)} left)
        </button>
      )}
    </>
  );
}
