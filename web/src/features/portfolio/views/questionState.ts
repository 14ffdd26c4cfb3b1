/** What the user has asked of the figures. The amounts stay out of the address, which may be shared. */
import markets from "@spec/markets.json";
import { signal } from "@preact/signals";
import { sessionsAfter, yearOf } from "../../../forecasts/horizons";
import type { Asset } from "../../../risk/assets";
import { calendarAmong } from "../../../risk/losses";
import { countBelow } from "../../../support/sorted";
import { route } from "../../../ui/route";
import { chosenDay } from "../../../forecasts/chosenDay";

const USUAL_LOSS = 0.1;
const USUAL_MARKET_FALL = 0.2;

/** The loss whose odds are shown, if one was typed, with the currency that it was typed in. */
export const typedLoss = signal<{ amount: number; currency: string } | undefined>(undefined);
export const marketFallShare = signal(USUAL_MARKET_FALL);

/** The typed loss, or else a round amount near a tenth of the holdings. */
export function chosenLoss(gross: number, currency: string): number {
  const typed = typedLoss.value;
  return typed?.currency === currency && typed.amount > 0
    ? typed.amount
    : Number((USUAL_LOSS * gross).toPrecision(2));
}

/** The trading days of the coming year, and the one that the address asks for: by default, the last. */
export function chosenCalendar(assets: Asset[], day: number) {
  const own = calendarAmong(assets);
  const prices = own
    ? { security: own.security, days: own.days.subarray(0, countBelow(own.days, day + 1)) }
    : { security: { exchange: markets.plainSymbol }, days: Int32Array.of(day) };
  const origin = prices.days.length - 1;
  const days = sessionsAfter(prices, origin, yearOf(prices)).map((day, i) => ({ day, horizon: i + 1 }));
  const asked = { days: "year", ...route.value.params };
  return { prices, days, ...chosenDay({ days, prices, origin }, asked) };
}

export type Calendar = ReturnType<typeof chosenCalendar>;
