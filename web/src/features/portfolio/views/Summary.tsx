import { ordinaryLagDays } from "@spec/risk.json";
import { describeAge } from "../../../prices/calendars";
import { totalOf } from "../../../risk/assets";
import type { Figures } from "../../../risk/figures";
import { isCounted } from "../../../risk/holdings";
import { changeAt } from "../../../risk/losses";
import { DescriptionList } from "../../../ui/DescriptionList";
import { formatDay } from "../../../ui/format";
import { setParams } from "../../../navigation/route";
import { Spans } from "../../../widgets/Spans";
import { Change } from "../../../ui/Change";
import type { Analysis, Row } from "../analysis";
import { Fan } from "./Fan";
import { money, signedMoney, symbolsOf } from "./labels";
import { Odds } from "./Odds";
import type { Calendar } from "./questionState";

interface Props {
  analysis: Analysis;
  figures: Figures;
  calendar: Calendar;
}

const lastDay = ({ prices }: Row): number => prices?.days.at(-1) ?? NaN;

function Caveats({ rows, day }: Analysis) {
  const leftOut = rows.filter((row) => !isCounted(row));
  const priced = rows.filter((row) => isCounted(row) && row.prices);
  // Holidays differ by a few days. A longer gap means that some prices are old.
  const ended = priced.filter((row) => lastDay(row) <= day + ordinaryLagDays);
  const samples = priced.filter(({ listing }) => listing?.from === "sample");
  return (
    <>
      {leftOut.length > 0 && (
        <p class="notice warn">
          <strong>Not the whole portfolio.</strong> These figures leave out {symbolsOf(leftOut)}.
        </p>
      )}
      {ended.length < priced.length && (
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

export function CashOnly({ analysis }: Pick<Props, "analysis">) {
  const total = money(totalOf(analysis.positions), analysis.currency);
  return (
    <section class="card stack" aria-label="The total">
      <DescriptionList class="stats" items={[["Total, all in cash", total]]} />
      <Caveats {...analysis} />
    </section>
  );
}

export function Summary({ analysis, figures, calendar }: Props) {
  const { currency, day } = analysis;
  const { total, risk, gross } = figures;
  const { prices, days, ahead, miss } = calendar;
  const range = [0.1, 0.9].map((chance) => changeAt(risk, chance));
  const [low, high] = range.map((change) => money(total + change, currency, gross));
  const change = (amount: number) =>
    total > 0 ? <Change by={amount / total} /> : signedMoney(amount, currency, gross);
  return (
    <section class="card stack total" aria-label="The total">
      <div class="ahead">
        <Spans prices={prices} days={days} ahead={ahead} onChange={setParams} />
      </div>
      {miss && (
        <p class="notice warn" role="status">
          Choose a day from {formatDay(days[0].day)} to {formatDay(days[days.length - 1].day)}. This is the
          nearest.
        </p>
      )}
      <dl class="stats totals" aria-live="polite">
        <div>
          <dt>Likely range on {formatDay(ahead.day)}</dt>
          <dd>
            {low} <span class="muted">to</span> {high}
          </dd>
          <dd>
            80% chance · {change(range[0])} to {change(range[1])}
          </dd>
        </div>
        <div>
          <dt>Total on {formatDay(day)}</dt>
          <dd>{money(total, currency, gross)}</dd>
          <dd>Prices from {describeAge(day)}</dd>
        </div>
      </dl>
      <Caveats {...analysis} />
      <Fan figures={figures} currency={currency} from={day} to={ahead.day} />
      <Odds figures={figures} currency={currency} day={ahead.day} />
    </section>
  );
}
