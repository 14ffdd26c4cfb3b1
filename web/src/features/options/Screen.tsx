import { record } from "@spec/chains.json";
import { useMemo } from "preact/hooks";
import { assumptionsFor } from "../../forecasts/answers/assumptions";
import { problemWith } from "../../forecasts/answers/legs";
import { strategyValuerOf } from "../../forecasts/answers/strategy";
import { valuerOf } from "../../forecasts/answers/valuation";
import { valueExpiry } from "../../forecasts/chains/expiry";
import { yearlyVolatility } from "../../forecasts/options";
import { quotedDailyQuantiles } from "../../forecasts/quoted";
import { type Params, type Route, route } from "../../navigation/route";
import { setSymbolParams } from "../../navigation/selection";
import { formatDay, formatPercent, isoDate } from "../../ui/format";
import { BigDaysNote } from "../../widgets/forecast/BigDaysNote";
import { OutOfReach } from "../../widgets/forecast/OutOfReach";
import { Assumed, useTerms } from "./Assumed";
import { CloseChain, OpenChain } from "./ChainSource";
import { Contracts } from "./Contracts";
import { chosenExpiry, ExpiryControl } from "./Expiry";
import type { Pricing } from "./LegNote";
import { Legs } from "./Legs";
import { Glance, Outcome } from "./Outcome";
import { isBlank, requoted } from "./quotes";
import { useLegs } from "./useLegs";
import type { OptionsViewModel } from "./viewModel";
import { VolatilityChart } from "./VolatilityChart";

/** The expiry, its chain if there is one, the position and its outcome. */
export function Screen({ forecast, match }: OptionsViewModel) {
  const [{ params }, { start }] = [route.value, forecast];
  const { ahead, miss, expiry } = chosenExpiry(forecast, params, match);
  const terms = useTerms(forecast.prices.security.currency);
  const { interest, exercise, multiplier } = terms;

  // All that a changed leg leaves as it was.
  const { pricing, valueStrategy, closesOnly } = useMemo(() => {
    const valued = match && expiry && valueExpiry(forecast, match.chain, expiry, { interest, exercise });
    const assumed = valued?.assumed ?? assumptionsFor(forecast, ahead.horizon, { interest, exercise });
    const valueOption = valuerOf(forecast, ahead.horizon, assumed);
    return {
      pricing: { forecast, ahead, assumed, valueOption, contracts: valued?.contracts } satisfies Pricing,
      valueStrategy: strategyValuerOf(forecast, ahead.horizon, assumed),
      closesOnly: quotedDailyQuantiles(forecast).closesOnly,
    };
  }, [forecast, ahead, expiry, interest, exercise]);
  const { assumed, contracts } = pricing;
  const volatilities = useMemo(
    () => contracts && <VolatilityChart contracts={contracts} start={start} />,
    [pricing],
  );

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
          {!match && <OpenChain listing={forecast.listing} />}
        </section>
        {match && (
          <section class="card stack chain" aria-label="Chain">
            <div class="row spread">
              <h2>Chain{match.chain.day !== undefined && ` of ${formatDay(match.chain.day)}`}</h2>
              <CloseChain />
            </div>
            {contracts ? (
              <>
                {volatilities}
                <div class="stack">
                  <Contracts contracts={contracts} start={start} legs={drafts} onChange={setLegs} />
                  {strategy && <Glance strategy={strategy} />}
                </div>
              </>
            ) : (
              <p class="notice">None of its options expire on this day. Choose one of its expiries.</p>
            )}
          </section>
        )}
        {!contracts && position}
      </div>
      <div class="stack">
        {contracts && position}
        {strategy && <Outcome {...{ forecast, ahead, strategy, multiplier }} />}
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
