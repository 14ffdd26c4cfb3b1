import { decimalsFor, formatChange } from "../../../ui/format";
import { NumberField } from "../../../ui/NumberField";
import { typedPrice } from "../../../ui/typedNumber";
import { type QuestionState, setPrices, type PriceName } from "./state";

/**
 * A price's box, which shows how far it is from the price now, or for a stop or a target from the entry. It takes
 * a move too, such as −5%.
 */
export function PriceField({ state, name, label }: { state: QuestionState; name: PriceName; label: string }) {
  const start = ((name === "stop" || name === "target") && state.prices.entry) || state.forecast.start;
  const value = state.prices[name];
  return (
    <NumberField
      label={label}
      value={value || undefined}
      suffix={value ? formatChange(value / start - 1) : undefined}
      placeholder={name === "entry" ? "Now" : undefined}
      needsSigns
      decimals={decimalsFor(start) + 1}
      read={(text) => typedPrice(text, start)}
      onChange={(price) => setPrices(state, { [name]: name === "entry" ? price : (price ?? NaN) })}
    />
  );
}

/** What the odds of a touch leave out. */
export function touchCaveat({ daily }: QuestionState): string {
  return daily.closesOnly
    ? "These prices have no highs or lows, so only a close counts as a touch: a real order is hit more often."
    : "";
}
