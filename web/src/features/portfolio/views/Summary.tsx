import { horizons } from "@spec/judge.json";
import { describeAge } from "../../../prices/calendars";
import type { Analysis, Row } from "../analysis";
import { changeAt, chanceOfLoss, type Risk } from "../risk";
import { setParams } from "../../../ui/route";
import { Change } from "../../symbol/Change";
import { formatChance, formatDay, plural } from "../../../ui/format";
import { Segmented } from "../../../ui/Segmented";
import { Outcomes } from "./Outcomes";
import { money, signedMoney, symbolsOf, within } from "./words";

/** Holidays differ by this much. A longer gap means that some prices are old. */
const ORDINARY_LAG_DAYS = 5;

export interface Props {
  analysis: Analysis;
  risk: Risk;
}

const lastDay = ({ prices }: Row): number => prices?.days.at(-1) ?? NaN;

function Caveats({ rows, day }: { rows: Row[]; day: number }) {
  const leftOut = rows.filter(({ value }) => value === undefined);
  const moving = rows.filter(({ position }) => position !== undefined);
  const ended = moving.filter((row) => lastDay(row) <= day + ORDINARY_LAG_DAYS);
  const samples = moving.filter(({ listing }) => listing?.from === "sample");
  return (
    <>
      {leftOut.length > 0 && (
        <p class="notice warn">
          <strong>Not the whole portfolio.</strong> These figures leave out {symbolsOf(leftOut)}.
        </p>
      )}
      {ended.length < moving.length && (
        <p class="notice warn">
          <strong>The prices end on different days.</strong> Everything is valued and forecast from{" "}
          {formatDay(day)}, the last day that they share.{" "}
          {ended.length > 0 && `For a later day, bring newer prices of ${symbolsOf(ended)}.`}
        </p>
      )}
      {samples.length > 0 && (
        <p class="muted small">The prices of {symbolsOf(samples)} are old samples, not today's.</p>
      )}
    </>
  );
}

export function CashOnly({ analysis: { total, currency, rows } }: Pick<Props, "analysis">) {
  return (
    <section class="card stack" aria-label="The total">
      <dl class="stats">
        <div>
          <dt>Total, all in cash</dt>
          <dd>{money(total, currency)}</dd>
        </div>
      </dl>
      <Caveats rows={rows} day={NaN} />
    </section>
  );
}

export function Summary({ analysis, risk }: Props) {
  const { total, currency, rows, simulation } = analysis;
  const day = simulation?.days.at(-1) ?? NaN;
  const range = [0.1, 0.9].map((chance) => changeAt(risk, chance));
  const [low, high] = range.map((change) => money(total + change, currency, total));
  const change = (amount: number) =>
    total > 0 ? <Change by={amount / total} /> : signedMoney(amount, currency, total);
  return (
    <section class="card stack" aria-label="The total">
      <div class="row spread">
        <h2>In {within(risk.horizon)}</h2>
        <Segmented
          label="Trading days ahead"
          options={horizons.map((ahead) => [ahead, plural(ahead, "day")])}
          value={risk.horizon}
          onChange={(ahead) => setParams({ days: ahead }, { replace: true })}
        />
      </div>
      <dl class="stats" aria-live="polite">
        <div>
          <dt>80% range</dt>
          <dd>
            {low} <span class="muted">to</span> {high}
          </dd>
          <dd>
            {change(range[0])} to {change(range[1])}
          </dd>
        </div>
        <div>
          <dt>Total on {formatDay(day)}</dt>
          <dd>{money(total, currency)}</dd>
          <dd>Prices from {describeAge(day)}</dd>
        </div>
        <div>
          <dt>Chance of a loss</dt>
          <dd>{formatChance(chanceOfLoss(risk))}</dd>
        </div>
      </dl>
      <Caveats rows={rows} day={day} />
      <Outcomes risk={risk} currency={currency} />
    </section>
  );
}
