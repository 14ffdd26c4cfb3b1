/** What the price in a broker's file shows of ours: their unit, or that they are another security's. */
import { brokerPrice as RULES } from "@spec/risk.json";
import type { Prices } from "../prices/prices";
import type { Security } from "../prices/security";
import { currencyOf, HUNDREDTHS, inWholes } from "../prices/units";
import { hundredthsOf } from "./currencies";
import type { Holding, Quote } from "./holdings";

/** Further apart than the usual factor, a broker's price and ours are unlikely to be of one security. */
const areNear = (a: number, b: number, factor = RULES.factor): boolean =>
  Math.abs(Math.log(a / b)) <= Math.log(factor);

/** The unit, of the broker's currency and its hundredths, in which a recent close is near the broker's price. */
function unitShownBy({ price, unit }: Quote, closes: Float64Array): string | undefined {
  const units = [currencyOf(unit), hundredthsOf(unit)].filter(Boolean);
  const fitting = (close: number) =>
    units.find((one) => areNear(inWholes(close, one), inWholes(price, unit)));
  return fitting(closes.subarray(-RULES.recentRows).findLast(fitting) ?? NaN);
}

/**
 * Whether the unit of some prices is beyond doubt. London quotes most securities in pence, but many funds in pounds
 * or dollars. So hundredths may be just a guess from the symbol, unless a source has described the security.
 */
export const isUnitKnown = ({ currency, kind }: Security): boolean =>
  Boolean(currency && (kind || !HUNDREDTHS.has(currency)));

/** The unit of a holding's prices, or "" if the user must be asked. */
export function unitOfPrices({ unit, quote }: Holding, prices: Pick<Prices, "security" | "close">): string {
  const { currency } = prices.security;
  if (isUnitKnown(prices.security)) return currency;
  if (unit || !quote?.unit) return unit || currency;
  const shown = unitShownBy(quote, prices.close);
  if (shown) {
    // A London fund at 400 that a broker shows at £315 is in pounds and has risen since, or is in dollars.
    const mayBeConverted = !HUNDREDTHS.has(shown) && (currency || hundredthsOf(shown));
    const price = inWholes(quote.price, quote.unit);
    const isLastClose = areNear(price, prices.close.at(-1) ?? NaN, RULES.sameCurrencyFactor);
    return mayBeConverted && !isLastClose ? "" : shown;
  }
  if (!currency) return hundredthsOf(quote.unit) ? "" : quote.unit;
  return quote.price || currencyOf(quote.unit) === currencyOf(currency) ? currency : "";
}

/**
 * Whether the broker's price is far from each of these `closes`, which are in `unit`. `rateOf` gives what one of a
 * currency is worth. Without a rate, nothing can be said.
 */
export function disagrees(
  { quote }: Holding,
  closes: number[],
  unit: string,
  rateOf: (currency: string) => number | undefined,
): boolean {
  if (!quote?.price) return false;
  const [theirs, ours] = [quote.unit || unit, unit].map(currencyOf);
  const rate = theirs === ours ? 1 : (rateOf(theirs) ?? NaN) / (rateOf(ours) ?? NaN);
  const prices = (quote.unit ? [quote.unit] : [unit, ""]).map((of) => rate * inWholes(quote.price, of));
  return rate > 0 && !prices.some((price) => closes.some((close) => areNear(price, inWholes(close, unit))));
}
