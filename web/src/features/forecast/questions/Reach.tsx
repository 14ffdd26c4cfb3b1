import { closeBeyondOdds, touchOdds } from "../../../forecasts/touches";
import { shortDay } from "../words";
import type { Asked } from "./asked";
import { Chances, PriceField, touchCaveat } from "./parts";

export function Reach(asked: Asked) {
  const { shown, ahead, paths, prices } = asked;
  const { price } = prices;
  const side = price < shown.close ? "below" : "above";
  return (
    <>
      <PriceField asked={asked} name="price" label="Price" />
      {price ? (
        <Chances
          chances={[
            [`Touches it by ${shortDay(ahead)}`, touchOdds(paths, price, ahead.horizon)],
            [`Closes ${side} it that day`, closeBeyondOdds(paths, price, ahead.horizon)],
          ]}
        />
      ) : (
        <p class="notice">Type a price, or a move such as −5%.</p>
      )}
      <p class="muted small">Type a price, or drag its line on the chart. {touchCaveat(asked)}</p>
    </>
  );
}
