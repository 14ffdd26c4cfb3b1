import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { isPlausibleSpot } from "../../forecasts/spot";
import type { Prices } from "../../prices/prices";
import { HUNDREDTHS } from "../../prices/units";
import { Field } from "../../ui/Field";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { formatDay, formatMoney } from "../../ui/format";
import { openChain } from "../../importing/status";
import { SPOT_VIEWS } from "../../navigation/selection";
import { route } from "../../navigation/route";
import { asTyped, typedPrice } from "../../ui/typedNumber";
import { Change } from "../../ui/Change";
import { setSpot, spotIn } from "../../navigation/spot";

function SpotForm({ prices, spot, onClose }: { prices: Prices; spot?: number; onClose: () => void }) {
  const [last, { currency }] = [prices.days.length - 1, prices.security];
  const [close, unit] = [prices.close[last], HUNDREDTHS.get(currency)?.name ?? currency];
  const closed = `the last close, ${formatMoney(close, currency)} on ${formatDay(prices.days[last])}`;
  function save({ typed }: Record<string, string>) {
    const price = typed.trim() ? typedPrice(typed, close) : undefined;
    if (Number.isNaN(price)) throw new Error("Type a price above zero.");
    if (price && !isPlausibleSpot(price, close))
      throw new Error(
        `That is too far from ${closed}. Type it in ${unit || "the same unit"}, or open newer prices.`,
      );
    setSpot(prices, price && +price.toPrecision(12));
  }
  return (
    <FormDialog
      title={`${prices.symbol}'s price now`}
      saveLabel="Use this price"
      onSave={save}
      onClose={onClose}
    >
      <p class="muted">The forecast and every answer will start from it, in place of {closed}.</p>
      <Field
        label={unit ? `Price now, in ${unit}` : "Price now"}
        name="typed"
        autofocus
        defaultValue={spot ? asTyped(spot) : ""}
      />
    </FormDialog>
  );
}

/** Whether the form for the price now is open. */
const isEditing = signal(false);

/** The way to that form in words, for beside the last price's date. */
export const TypeSpotLink = () =>
  SPOT_VIEWS.includes(route.value.view) && (
    <Button kind="link" onClick={() => (isEditing.value = true)}>
      Type the price now
    </Button>
  );

/** The last close and its day's change. Over a forecast, a tap on it gives the price now. */
export function LastPrice({ prices }: { prices: Prices }) {
  const setEditing = (isOpen: boolean) => (isEditing.value = isOpen);
  useEffect(() => () => void setEditing(false), []);
  const { close, adjClose, security } = prices;
  const [last, isForecast] = [close.length - 1, SPOT_VIEWS.includes(route.value.view)];
  const spot = isForecast ? spotIn(route.value.params, prices) : undefined;
  const isChains = spot !== undefined && spot === openChain.value?.spot && route.value.view === "options";
  const price = <b>{formatMoney(spot ?? close[last], security.currency)}</b>;
  return (
    <>
      <p class="last-price">
        {isForecast ? (
          <button type="button" title="Type the price now" onClick={() => setEditing(true)}>
            {price}
          </button>
        ) : (
          price
        )}{" "}
        <Change by={(spot ? spot / close[last] : adjClose[last] / adjClose[last - 1]) - 1} decimals={2} />
      </p>
      {isChains && (
        <p class="muted small spot">
          The chain's price. The last close was {formatMoney(close[last], security.currency)}.
        </p>
      )}
      {spot && !isChains && (
        <p class="notice warn spot" role="status">
          <strong>From your price now.</strong> The last close was{" "}
          {formatMoney(close[last], security.currency)}.{" "}
          <Button kind="link" onClick={() => setSpot(prices)}>
            Back to the close
          </Button>
        </p>
      )}
      {isEditing.value && <SpotForm prices={prices} spot={spot} onClose={() => setEditing(false)} />}
    </>
  );
}
