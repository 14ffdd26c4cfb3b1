import contract from "@spec/contract.json";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { describeAge, today } from "../../prices/calendars";
import { paramsOf } from "../../store/catalogue";
import { typedYield } from "../../store/yields";
import { href, route, setParams } from "../../navigation/route";
import { Button } from "../../ui/Button";
import { Change } from "../../ui/Change";
import { OriginBadge } from "../../widgets/symbol/OriginBadge";
import { dayOf, formatChange, formatDay, formatMoney, formatNumber, formatPercent } from "../../ui/format";
import { StarButton } from "../../widgets/symbol/StarButton";
import { COLUMNS, forecastFigures } from "./columns";
import type { Row } from "./rows";

/** Laying out more rows than this at once would make the page stutter. */
const PAGE = 500;
const UNUSUAL = 0.1;
const VERY_RARE = 0.01;
/** Old prices have old dates, which need their year. */
const LONG_AGO_DAYS = 30;
const EARNINGS_TIMES = { before: "before open", after: "after close", unknown: "" };

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES: Record<string, string> = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinal = (place: number): string => `${place}${SUFFIXES[ORDINALS.select(place)]}`;

function Unusual({ tailChance }: Row) {
  if (!(tailChance < UNUSUAL))
    return <span class="muted">{Number.isNaN(tailChance) ? "–" : "Ordinary"}</span>;
  if (tailChance < VERY_RARE) return <span class="badge bad">Very rare move</span>;
  return <span class="badge warn">1 day in {Math.round(1 / tailChance)}</span>;
}

function Earnings({ earnings }: Row) {
  if (!earnings) return <span class="muted">–</span>;
  const [day, isKnown] = [dayOf(earnings.first), earnings.basis === "known"];
  return (
    <>
      {!isKnown && "~"}
      {formatDay(day, { year: day < today() - LONG_AGO_DAYS })}
      <small>{isKnown ? EARNINGS_TIMES[earnings.time] : earnings.basis}</small>
    </>
  );
}

function Cells({ row, horizon }: { row: Row; horizon: number }) {
  const { listing, close, move, volatilityPercentile, problem } = row;
  const { range, expected } = forecastFigures(row, horizon);
  const price = (logReturn: number) => formatMoney(close * Math.exp(logReturn), "", close);
  const cell = (
    area: string,
    title: string | undefined,
    figure: ComponentChildren,
    remark?: string | false,
  ) => (
    <td class={`number ${area}`} style={{ "--area": area }} data-title={title}>
      {figure}
      {remark && <small>{remark}</small>}
    </td>
  );
  const percentile =
    volatilityPercentile >= 0 && `${ordinal(Math.floor(100 * volatilityPercentile))} percentile`;
  const moves = range.map((end) => formatChange(Math.expm1(end)));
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
        <td colSpan={8} class="muted">
          {problem}
        </td>
      ) : (
        <>
          {cell("price", undefined, formatMoney(close, row.currency), describeAge(dayOf(listing.last)))}
          {cell("move", undefined, <Change by={move} decimals={2} />)}
          {cell("unusual", undefined, <Unusual {...row} />)}
          {cell("week", "Week", <Change by={row.weekMove} />)}
          {cell("volatility", "Volatility", formatPercent(row.volatility), percentile)}
          {cell("earnings", "Earnings", <Earnings {...row} />)}
          {cell("range", "Likely range", range.map(price).join(" to "), moves.join(" to "))}
          {cell("expected", "Expected", `±${formatPercent(expected, 1)}`)}
        </>
      )}
    </tr>
  );
}

/** Rows arrive in groups, and those already drawn are left alone. */
function Line(props: { row: Row; horizon: number }) {
  return useMemo(() => <Cells {...props} />, [props.row, props.horizon, typedYield(props.row.listing)]);
}

export function Table({ rows, horizon }: { rows: Row[]; horizon: number }) {
  const [limit, setLimit] = useState(PAGE);
  const { sort = "" } = route.value.params;
  return (
    <>
      <table class="watchlist">
        <thead>
          <tr>
            {Object.entries(COLUMNS).map(([key, { title, startsLow }]) => {
              const order = sort === key ? "ascending" : sort === `-${key}` ? "descending" : undefined;
              const next = order === "descending" || (!order && startsLow) ? key : `-${key}`;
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
          {rows.slice(0, limit).map((row) => (
            <Line key={`${row.listing.from} ${row.listing.symbol}`} row={row} horizon={horizon} />
          ))}
        </tbody>
      </table>
      {rows.length > limit && (
        <Button onClick={() => setLimit(limit + PAGE)}>
          Show more ({formatNumber(rows.length - limit)} left)
        </Button>
      )}
    </>
  );
}
