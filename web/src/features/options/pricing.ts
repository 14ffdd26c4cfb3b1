/** What one expiry's options are priced with. It is all that a changed leg leaves as it was. */
import { type Assumptions, assumptionsFor } from "../../forecasts/answers/assumptions";
import { strategyValuerOf } from "../../forecasts/answers/strategy";
import { valuerOf } from "../../forecasts/answers/valuation";
import { type ValuedContract, valueExpiry } from "../../forecasts/chains/expiry";
import type { Expiry } from "../../forecasts/chains/matching";
import { quotedDailyQuantiles } from "../../forecasts/quoted";
import type { Chain } from "../../prices/chain";
import type { ForecastDay } from "../../widgets/forecast/viewModel";

export interface Pricing extends ForecastDay {
  assumed: Assumptions;
  valueOption: ReturnType<typeof valuerOf>;
  valueStrategy: ReturnType<typeof strategyValuerOf>;
  /** The expiry's contracts, where a chain has them. */
  contracts?: ValuedContract[];
  closesOnly: boolean;
}

export function pricingOf(
  { forecast, ahead }: ForecastDay,
  typed: Parameters<typeof assumptionsFor>[2],
  chain?: Chain,
  expiry?: Expiry,
): Pricing {
  const valued = chain && expiry && valueExpiry(forecast, chain, expiry, typed);
  const assumed = valued?.assumed ?? assumptionsFor(forecast, ahead.horizon, typed);
  return {
    forecast,
    ahead,
    assumed,
    valueOption: valuerOf(forecast, ahead.horizon, assumed),
    valueStrategy: strategyValuerOf(forecast, ahead.horizon, assumed),
    contracts: valued?.contracts,
    closesOnly: quotedDailyQuantiles(forecast).closesOnly,
  };
}
