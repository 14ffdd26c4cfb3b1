import type { DayAhead } from "../../engine/daysAhead";
import type { MatchedChain } from "../../forecasts/chains/matching";
import { chosenDay } from "../../navigation/chosenDay";
import type { Params, Route } from "../../navigation/route";
import { leastBy } from "../../support/lists";
import { formatDay, isoDate, plural } from "../../ui/format";
import type { ForecastViewModel } from "../../widgets/forecast/viewModel";
import { Spans } from "../../widgets/Spans";

/**
 * The day that the address asks for, and the chain's options that expire on it. Until there are legs, whose
 * premiums are for their own day, the chain's nearest expiry stands in.
 */
export function chosenExpiry(forecast: ForecastViewModel, params: Route["params"], match?: MatchedChain) {
  const asked = chosenDay(forecast, params);
  const usable = match?.expiries.filter(({ horizon }) => forecast.days[horizon - 1]) ?? [];
  const wanted = (asked.miss ? chosenDay(forecast, {}) : asked).ahead.horizon;
  const nearest = leastBy(usable, ({ horizon }) => Math.abs(horizon - wanted));
  const isOnTheDay = !asked.miss && nearest?.horizon === asked.ahead.horizon;
  if (!nearest || (params.legs && !isOnTheDay)) return { ...asked, expiry: undefined };
  return { ahead: forecast.days[nearest.horizon - 1], miss: undefined, expiry: nearest };
}

interface Props {
  forecast: ForecastViewModel;
  ahead: DayAhead;
  match?: MatchedChain;
  onChange: (params: Params) => void;
}

/** Any date, or with a chain, one of its expiries. */
export function ExpiryControl({ forecast: { prices, origin, days }, ahead, match, onChange }: Props) {
  const today = prices.days[origin];
  if (!match) return <Spans prices={prices} days={days} ahead={ahead} onChange={onChange} />;
  const chosen = match.expiries.find(({ horizon }) => horizon === ahead.horizon);
  const remarkOn = (day: number, horizon: number) =>
    !horizon
      ? "expired"
      : days[horizon - 1]
        ? plural(day - (match.chain.day ?? today), "day")
        : "too far ahead";
  return (
    <select
      aria-label="Expiry"
      value={chosen ? isoDate(chosen.day) : ""}
      onChange={({ currentTarget }) => onChange({ until: currentTarget.value, days: undefined })}
    >
      {!chosen && (
        <option value="" disabled>
          {formatDay(ahead.day, { weekday: true })} · not in the chain
        </option>
      )}
      {match.expiries.map(({ day, horizon }) => (
        <option key={day} value={isoDate(day)} disabled={!days[horizon - 1]}>
          {formatDay(day, { weekday: true })} · {remarkOn(day, horizon)}
        </option>
      ))}
    </select>
  );
}
