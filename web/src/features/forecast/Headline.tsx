import type { DayAhead } from "../../engine/outlook";
import { Change } from "../symbol/Change";
import { adjust } from "../symbol/SymbolPage";
import { dayOf, formatDay, plural } from "../../ui/format";
import type { Shown } from "./shown";
import { money, when } from "./words";

export interface Props {
  shown: Shown;
  ahead: DayAhead;
}

function Hindsight({ shown, ahead }: Props) {
  const { prices, origin, model } = shown;
  if (origin === prices.days.length - 1) return null;
  const [low, high] = ahead.range(80);
  const { actual } = ahead;
  const place = actual && (actual < low ? "below" : actual > high ? "above" : "inside");
  const { cutoff } = model.card;
  return (
    <p class="notice">
      <strong>Looking back.</strong> This is the forecast from {formatDay(prices.days[origin])}, when the
      price was {money(shown, shown.close)}.{" "}
      {actual && `It went on to close at ${money(shown, actual)}${low ? `, ${place} the 80% range` : ""}. `}
      {cutoff &&
        prices.days[origin] <= dayOf(cutoff) &&
        "The model learned from this period, so it is no fair test. "}
      <button type="button" class="link" onClick={() => adjust({ asof: undefined })}>
        Back to the latest
      </button>
    </p>
  );
}

export function Headline({ shown, ahead }: Props) {
  const { close, days } = shown;
  const [low, high] = ahead.range(80);
  if (!ahead.quantiles.length) {
    return (
      <>
        <p class="notice">
          This model gives only the next day's odds of down, flat and up, so there is no range to draw.
        </p>
        <Hindsight shown={shown} ahead={ahead} />
      </>
    );
  }
  return (
    <>
      <div class="headline">
        <dl class="stats" aria-live="polite">
          <div>
            <dt>Middle price</dt>
            <dd>{money(shown, ahead.middle)}</dd>
            <dd>
              <Change by={ahead.middle / close - 1} /> <span class="day">{when(ahead)}</span>
            </dd>
          </div>
          <div>
            <dt>80% range</dt>
            <dd>
              {money(shown, low)} <span class="muted">to</span> {money(shown, high)}
            </dd>
            <dd>
              <Change by={low / close - 1} /> to <Change by={high / close - 1} />
            </dd>
          </div>
        </dl>
        <label class="field horizon">
          <span>
            <b>{plural(ahead.horizon, "trading day")}</b> ahead
          </span>
          <input
            type="range"
            aria-label="Trading days ahead"
            min={1}
            max={days.length}
            value={ahead.horizon}
            onInput={(event) => adjust({ days: event.currentTarget.value }, { replace: true })}
          />
        </label>
      </div>
      <Hindsight shown={shown} ahead={ahead} />
    </>
  );
}
