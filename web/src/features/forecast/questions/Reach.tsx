import { closeBeyondOdds, touchOdds } from "../../../forecasts/touches";
import { shortDay } from "../../../widgets/forecast/phrases";
import { Meter } from "../../../ui/Meter";
import { DescriptionList } from "../../../ui/DescriptionList";
import { formatChance } from "../../../ui/format";
import type { QuestionState } from "./state";
import { PriceField, touchCaveat } from "./parts";

export function Reach(state: QuestionState) {
  const { forecast, ahead, daily, prices } = state;
  const { price } = prices;
  const side = price < forecast.start ? "below" : "above";
  const figure = (chance: number) => (
    <>
      {formatChance(chance)}
      <Meter share={chance} />
    </>
  );
  return (
    <>
      <PriceField state={state} name="price" label="Price" />
      {price ? (
        <DescriptionList
          class="stats chances"
          isLive
          items={[
            [`Touches it by ${shortDay(ahead)}`, figure(touchOdds(daily, price, ahead.horizon))],
            [`Closes ${side} it that day`, figure(closeBeyondOdds(daily, price, ahead.horizon))],
          ]}
        />
      ) : (
        <p class="notice">Type a price, or a move such as −5%.</p>
      )}
      <p class="muted small">Type a price, or drag its line on the chart. {touchCaveat(state)}</p>
    </>
  );
}
