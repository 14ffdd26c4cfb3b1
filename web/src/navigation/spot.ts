/** The price now, as the address holds it. It names the close that it follows, so newer prices end it. */
import { isPlausibleSpot } from "../forecasts/spot";
import type { Prices } from "../prices/prices";
import { isoDate } from "../ui/format";
import type { Route } from "./route";
import { setSymbolParams } from "./selection";

const lastDate = ({ days }: Prices): string => isoDate(days[days.length - 1]);

/** The spot that is in force for these prices. None is while looking back. */
export function spotIn({ spot, after, asof }: Route["params"], prices: Prices): number | undefined {
  const isCurrent = !asof && (after ?? lastDate(prices)) === lastDate(prices);
  return isCurrent && isPlausibleSpot(Number(spot), prices.close[prices.close.length - 1])
    ? Number(spot)
    : undefined;
}

/** Start the forecast from a price, or from the last close again. */
export const setSpot = (prices: Prices, spot?: number, options?: { replace?: boolean }): void =>
  setSymbolParams({ spot, after: spot && lastDate(prices), asof: undefined }, options);
