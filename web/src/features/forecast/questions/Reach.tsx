import { closeBeyondOdds, touchOdds } from "../../../forecasts/touches";
import { shortDay } from "../../../widgets/forecast/phrases";
import type { QuestionState } from "./state";
import { Chances, PriceField, touchCaveat } from "./parts";

export function Reach(state: QuestionState) {
  const { forecast, ahead, daily, prices } = state;
  const { price } = prices;
  const side = price < forecast.start ? "below" : "above";
  return (
    <>
      <PriceField state={state} name="price" label="Price" />
      {price ? (
        <Chances
          chances={[
            [`Touches it by ${shortDay(ahead)}`, touchOdds(daily, price, ahead.horizon)],
            [`Closes ${side} it that day`, closeBeyondOdds(daily, price, ahead.horizon)],
          ]}
        />
      ) : (
        <p class="notice">Type a price, or a move such as −5%.</p>
      )}
      <p class="muted small">Type a price, or drag its line on the chart. {touchCaveat(state)}</p>
    </>
  );
}
