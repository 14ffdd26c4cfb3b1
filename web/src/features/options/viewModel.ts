/** What the options screen works from: the forecast, and the open chain where it belongs with the prices. */
import { type MatchedChain, matchChain } from "../../forecasts/chains/matching";
import { setChain } from "../../widgets/importing/chains";
import type { OpenChain } from "../../importing/status";
import { route } from "../../navigation/route";
import { setSymbolParams } from "../../navigation/selection";
import { setSpot, spotIn } from "../../navigation/spot";
import { ReadError } from "../../prices/options";
import { type ForecastViewModel, makeViewModel } from "../../widgets/forecast/viewModel";
import type { SymbolContext } from "../../widgets/symbol/context";

export interface OptionsViewModel {
  forecast: ForecastViewModel;
  match?: MatchedChain;
  /** Why the open chain can't be used with these prices. */
  refusal?: string;
}

export async function makeOptionsViewModel(
  context: SymbolContext,
  open?: OpenChain,
): Promise<OptionsViewModel> {
  const isAnothers = open?.securityId !== undefined && open.securityId !== context.listing.id;
  const found = open && !isAnothers && !route.peek().params.asof ? match(context, open) : {};
  return { ...found, forecast: await makeViewModel(context, route.peek().params) };
}

/** The chain's price and contract size go into the address, so that a link gives the same position without it. */
function match({ listing, prices }: SymbolContext, open: OpenChain): Omit<OptionsViewModel, "forecast"> {
  const { params } = route.peek();
  const [typed, isNew] = [spotIn(params, prices), open.securityId === undefined];
  try {
    const matched = matchChain(open.chains, prices, { spot: typed, expiry: open.expiry });
    const spot = typed ?? (matched.spot && Number(matched.spot.toPrecision(7)));
    const { multiplier } = matched.chain;
    if (spot !== typed) setSpot(prices, spot, { replace: true });
    if (multiplier && !params.multiplier) setSymbolParams({ multiplier }, { replace: true });
    if (isNew || (spot !== typed && spot !== open.spot))
      setChain({ ...open, securityId: listing.id, spot: typed ? open.spot : spot });
    return { match: matched };
  } catch (error) {
    if (error instanceof ReadError) return { refusal: error.message };
    throw error;
  }
}
