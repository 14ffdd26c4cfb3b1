import { record } from "@spec/chains.json";
import { useMemo } from "preact/hooks";
import { problemWith } from "../../forecasts/answers/legs";
import { requoted } from "../../forecasts/chains/legs";
import { yearlyVolatility } from "../../forecasts/options";
import { type Params, type Route, route } from "../../navigation/route";
import { setSymbolParams } from "../../navigation/selection";
import { formatDay, formatPercent, isoDate } from "../../ui/format";
import { BigDaysNote } from "../../widgets/forecast/BigDaysNote";
import { OutOfReach } from "../../widgets/forecast/OutOfReach";
import { Assumed, useTerms } from "./Assumed";
import { ChainCard, FetchChain } from "./Chain";
import { isBlank } from "./drafts";
import { chosenExpiry, ExpiryControl } from "./Expiry";
import { Legs } from "./Legs";
import { Outcome } from "./Outcome";
import { pricingOf } from "./pricing";
import { useLegs } from "./useLegs";
import type { OptionsViewModel } from "./viewModel";

/** The expiry, its chain if there is one, the position and its outcome. */
export function Screen({ forecast, match }: OptionsViewModel) {
  const [{ params }, { start }] = [route.value, forecast];
  const { ahead, miss, expiry } = chosenExpiry(forecast, params, match);
  const terms = useTerms(forecast.prices.security.currency, match?.chain.multiplier);
  const { interest, exercise, multiplier, isMultiplierKnown } = terms;

  const pricing = useMemo(
    () => pricingOf({ forecast, ahead }, { interest, exercise }, match?.chain, expiry),
    [forecast, ahead, expiry, interest, exercise],
  );
  const { assumed, contracts, valueStrategy, closesOnly } = pricing;

  const { drafts, error, setLegs } = useLegs(start, isoDate(ahead.day));
  const legs = drafts.filter((leg) => !isBlank(leg));
  const isWhole = legs.length > 0 && !legs.some((leg) => problemWith(leg, start)) && !terms.isRefused;
  const strategy = isWhole && !miss ? valueStrategy(legs, multiplier) : undefined;

  /** The legs move with the expiry, at the chain's prices for it. */
  function setExpiry(change: Params) {
    if (!legs.length) return setSymbolParams(change, { replace: true });
    const next = chosenExpiry(forecast, change as Route["params"], match);
    const moved = drafts.map((leg) => (next.expiry ? requoted(leg, next.expiry.contracts) : leg));
    setLegs(moved, String(change.until ?? isoDate(next.ahead.day)));
  }

  const volatility = yearlyVolatility(ahead.totalReturns, assumed.market.years);
  const position = !miss && <Legs {...{ pricing, drafts, error, strategy, multiplier }} onChange={setLegs} />;
  return (
    <div class={contracts ? "options with-chain" : "options"}>
      <div class="stack">
        <section class="card stack tight" aria-label="Expiry">
          <h2>Expiry</h2>
          <ExpiryControl {...{ forecast, ahead, match }} onChange={setExpiry} />
          {miss ? (
            <OutOfReach forecast={forecast} miss={miss} />
          ) : (
            <>
              <p class="small">
                Until {formatDay(ahead.day, { weekday: true })}, we expect a yearly volatility of{" "}
                <b>{formatPercent(volatility, 1)}</b>.
              </p>
              <BigDaysNote forecast={forecast} ahead={ahead} />
            </>
          )}
          {!match && (
            <p class="muted small">
              For every strike's verdict, open or paste your broker's option chain above.
            </p>
          )}
          {!match && <FetchChain listing={forecast.listing} />}
        </section>
        {match && (
          <ChainCard day={match.chain.day} legs={drafts} onChange={setLegs} {...{ pricing, strategy }} />
        )}
        {!contracts && position}
      </div>
      <div class="stack">
        {contracts && position}
        {strategy && <Outcome {...{ forecast, ahead, strategy, multiplier, isMultiplierKnown }} />}
        <Assumed pricing={pricing} terms={terms} />
        <p class="card muted small">
          Options usually cost more than the move that follows, which pays the seller for a rare large loss,
          so overpriced is no reason to sell. {record}{" "}
          {closesOnly && "These prices have no highs or lows, so only a close counts as a touch."}
        </p>
      </div>
    </div>
  );
}
