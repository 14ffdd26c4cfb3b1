import { modelLabel, modelsFor } from "../../store/models";
import { expectedMove } from "../../forecasts/options";
import { Button } from "../../ui/Button";
import { dayOf, formatDay, formatPercent, plural } from "../../ui/format";
import { setSymbolParams } from "../../navigation/selection";
import { isLatest } from "../../forecasts/quoted";
import type { ForecastDay } from "../../widgets/forecast/viewModel";
import { LikelyRange } from "../../widgets/forecast/LikelyRange";
import { money, rangeOf } from "../../widgets/forecast/phrases";

function Outcome({ forecast, ahead }: ForecastDay) {
  const { actual, horizon } = ahead;
  if (!actual) return null;
  const [low, high] = ahead.range(80);
  const [quoted, adjusted] = [forecast.prices.close[forecast.origin + horizon], actual].map((price) =>
    money(forecast, price),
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

function Hindsight({ forecast, ahead }: ForecastDay) {
  const day = forecast.prices.days[forecast.origin];
  const { cutoff } = forecast.model.card;
  return (
    <p class="notice">
      <strong>Looking back.</strong> This is the forecast from {formatDay(day)}, when the price was{" "}
      {money(forecast, forecast.close)}. <Outcome forecast={forecast} ahead={ahead} />
      {cutoff && day <= dayOf(cutoff) && "The model learned from this period, so it is no fair test. "}
      <Button kind="link" onClick={() => setSymbolParams({ asof: undefined })}>
        Back to the latest
      </Button>
    </p>
  );
}

function Comparison({ forecast, ahead }: ForecastDay) {
  if (!forecast.other) return null;
  const { model, days } = forecast.other;
  const rival = days[ahead.horizon - 1];
  const figures = rival?.quantiles.length
    ? `${rangeOf(forecast, rival)}, and a move of ±${formatPercent(expectedMove(rival.quantiles), 1)}`
    : days[0].quantiles.length
      ? `sees only ${plural(days.length, "trading day")} ahead`
      : "gives odds for the next day, and no range";
  return (
    <p class="small comparison">
      <span class="key other">
        <b>{modelLabel(model.name)}:</b> {figures}.
      </span>
    </p>
  );
}

export function Headline(props: ForecastDay) {
  const { model, prices } = props.forecast;
  const isUsual = model.name === modelsFor(prices.symbol)[0].name;
  return (
    <>
      {!isUsual && <p class="small muted">Forecast by “{modelLabel(model.name)}”</p>}
      {props.ahead.quantiles.length ? (
        <LikelyRange {...props} />
      ) : (
        <p class="notice">
          This model gives only the next day's odds of down, flat and up, so there is no range to draw.
        </p>
      )}
      <Comparison {...props} />
      {!isLatest(props.forecast) && <Hindsight {...props} />}
    </>
  );
}
