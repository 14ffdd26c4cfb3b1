/** What the user has asked of the figures. The amounts stay out of the address, which may be shared. */
import markets from "@spec/markets.json";
import { signal } from "@preact/signals";
import { sessionsAfter, yearOf } from "../../../forecasts/horizons";
import type { Asset } from "../../../risk/assets";
import type { Figures } from "../../../risk/figures";
import { calendarAmong } from "../../../risk/losses";
import { countBelow } from "../../../support/sorted";
import { route } from "../../../navigation/route";
import { chosenDay } from "../../../navigation/chosenDay";

const USUAL_MOVE = 0.1;
const USUAL_MARKET_FALL = 0.2;

/** An amount whose odds are shown, with the currency that it was typed in. Zero is an empty box. */
export type TypedAmount = { amount: number; currency: string } | undefined;

export const typedLoss = signal<TypedAmount>(undefined);
/** A total to reach. */
export const typedGoal = signal<TypedAmount>(undefined);
export const marketFallShare = signal(USUAL_MARKET_FALL);

const typedOr = (usual: number, typed: TypedAmount, currency: string): number =>
  (typed?.currency === currency && typed.amount) || Number(usual.toPrecision(2));

/** The typed loss, or else a round amount near a tenth of the holdings. */
export const chosenLoss = (gross: number, currency: string): number =>
  typedOr(USUAL_MOVE * gross, typedLoss.value, currency);

/** The typed goal, or else a round total that is higher by about a tenth of the holdings. */
export const chosenGoal = ({ total, gross }: Figures, currency: string): number =>
  typedOr(total + USUAL_MOVE * gross, typedGoal.value, currency);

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
