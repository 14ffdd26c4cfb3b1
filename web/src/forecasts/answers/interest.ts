/** The interest rate that options are priced with. The twin of forecasts/answers/interest.py. */
import spec from "@spec/interest.json";
import { dayNumber } from "../../prices/calendars";
import { currencyOf } from "../../prices/units";

const POLICY_RATES = new Map(Object.entries(spec.policyRates));

export interface Interest {
  rate: number;
  /** A built-in rate is recent for an origin near its date, and a guess for any other. */
  basis: "typed" | "recent" | "guess";
  /** The lowest and the highest that the options market may be using. */
  plausible: [low: number, high: number];
  /** When the built-in rate was current, if it is one. */
  date?: string;
}

/** Choose the typed rate, or else the currency's built-in one, or else the middle of what is plausible. */
export function interestFor(unit: string, originDay: number, typed?: number): Interest {
  if (typed !== undefined) return { rate: typed, basis: "typed", plausible: [typed, typed] };
  const currency = currencyOf(unit);
  const group = spec.plausible.find(({ currencies }) => currencies.includes(currency));
  const [low, high] = group?.rates ?? spec.plausibleElsewhere;
  const builtIn = POLICY_RATES.get(currency);
  if (!builtIn) return { rate: (low + high) / 2, basis: "guess", plausible: [low, high] };
  const isRecent = Math.abs(originDay - dayNumber(builtIn.date)) <= spec.recentDays;
  return { ...builtIn, basis: isRecent ? "recent" : "guess", plausible: [low, high] };
}
