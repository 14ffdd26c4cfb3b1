import { modelLabel, modelsFor } from "../../engine/models";
import { expectedMove } from "../../forecasts/options";
import { dayOf, formatChange, formatDay, formatPercent, plural } from "../../ui/format";
import { adjust } from "../../ui/selection";
import { isLatest, type ShownDay } from "./shown";
import { money, rangeOf, when } from "./words";

function Outcome({ shown, ahead }: ShownDay) {
  const { actual, horizon } = ahead;
  if (!actual) return null;
  const [low, high] = ahead.range(80);
  const [quoted, adjusted] = [shown.prices.close[shown.origin + horizon], actual].map((price) =>
    money(shown, price),
  );
  const place = actual < low ? "below" : actual > high ? "above" : "inside";
  return (
    <>
      It went on to close at {quoted}
      {adjusted !== quoted && ` (${adjusted}, adjusted for splits)`}
      {low ? `, ${place} the range` : ""}.{" "}
    </>
  );
}

function Hindsight({ shown, ahead }: ShownDay) {
  const day = shown.prices.days[shown.origin];
  const { cutoff } = shown.model.card;
  return (
    <p class="notice">
      <strong>Looking back.</strong> This is the forecast from {formatDay(day)}, when the price was{" "}
      {money(shown, shown.close)}. <Outcome shown={shown} ahead={ahead} />
      {cutoff && day <= dayOf(cutoff) && "The model learned from this period, so it is no fair test. "}
      <button type="button" class="link" onClick={() => adjust({ asof: undefined })}>
        Back to the latest
      </button>
    </p>
  );
}

function Comparison({ shown, ahead }: ShownDay) {
  if (!shown.other) return null;
  const { name, days } = shown.other;
  const rival = days[ahead.horizon - 1];
  const figures = rival?.quantiles.length
    ? `${rangeOf(shown, rival)}, and a move of ±${formatPercent(expectedMove(rival.quantiles), 1)}`
    : days[0].quantiles.length
      ? `sees only ${plural(days.length, "trading day")} ahead`
      : "gives odds for the next day, and no range";
  return (
    <p class="small comparison">
      <span class="key other">
        <b>{modelLabel(name)}:</b> {figures}.
      </span>
    </p>
  );
}

function Range({ shown, ahead }: ShownDay) {
  const { start } = shown;
  const [low, high] = ahead.range(80);
  const move = expectedMove(ahead.quantiles);
  const decimals = move < 0.005 ? 2 : 1;
  return (
    <dl class="stats headline" aria-live="polite">
      <div>
        <dt>Likely range {when(ahead)}</dt>
        <dd>
          {money(shown, low)} <span class="muted">to</span> {money(shown, high)}
        </dd>
        <dd>
          {[low, high].map((end) => formatChange(end / start - 1, decimals)).join(" to ")}, 8 times in 10
        </dd>
      </div>
      <div>
        <dt>Expected move</dt>
        <dd>±{formatPercent(move, decimals)}</dd>
        <dd>±{money(shown, move * start)}</dd>
      </div>
    </dl>
  );
}

export function Headline(props: ShownDay) {
  const { model, prices } = props.shown;
  const isUsual = model.name === modelsFor(prices.symbol)[0].name;
  return (
    <>
      {!isUsual && <p class="small muted">Forecast by “{modelLabel(model.name)}”</p>}
      {props.ahead.quantiles.length ? (
        <Range {...props} />
      ) : (
        <p class="notice">
          This model gives only the next day's odds of down, flat and up, so there is no range to draw.
        </p>
      )}
      <Comparison {...props} />
      {!isLatest(props.shown) && <Hindsight {...props} />}
    </>
  );
}
