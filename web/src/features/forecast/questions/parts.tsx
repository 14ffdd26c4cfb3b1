import { decimalsFor, formatChance, formatChange } from "../../../ui/format";
import { Meter } from "../../../ui/Meter";
import { NumberField } from "../../../ui/NumberField";
import { typedPrice } from "../../../ui/typedNumber";
import { type Asked, askPrices, type PriceName } from "./asked";

/** A move such as −5% is rounded to a price that an order could name. */
function priceOf(text: string, close: number): number {
  const price = typedPrice(text, close);
  return text.includes("%") ? Number(price.toFixed(decimalsFor(close))) : price;
}

/** A price's box, which shows how far it is from the last close. It takes a move too, such as −5%. */
export function PriceField({ asked, name, label }: { asked: Asked; name: PriceName; label: string }) {
  const [{ close }, value] = [asked.shown, asked.prices[name]];
  return (
    <NumberField
      label={label}
      value={value || undefined}
      suffix={value ? formatChange(value / close - 1) : undefined}
      read={(text) => priceOf(text, close)}
      onChange={(price) => askPrices(asked, { [name]: price ?? NaN })}
    />
  );
}

/** Odds side by side, each over a bar of its length. */
export function Chances({ chances }: { chances: [label: string, chance: number][] }) {
  return (
    <dl class="stats chances" aria-live="polite">
      {chances.map(([label, chance], i) => (
        <div key={i}>
          <dt>{label}</dt>
          <dd>
            {formatChance(chance)}
            <Meter share={chance} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** What the odds of a touch leave out. */
export function touchCaveat({ paths }: Asked): string {
  const closes = paths.closesOnly
    ? "These prices have no highs or lows, so only a close counts as a touch: a real order is hit more often. "
    : "";
  return `${closes}A dividend that is due is left out: it lowers the price by its amount.`;
}
