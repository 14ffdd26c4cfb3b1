import { useMemo } from "preact/hooks";
import { modelsFor, openModel } from "../../../store/models";
import type { Holding } from "../../../risk/holdings";
import { catalogue, listings } from "../../../store/catalogue";
import { fetchedListing } from "../../../store/fetched";
import { rates } from "../../../store/holdings";
import type { Sources } from "../../../store/matching";
import { useAsync } from "../../../ui/useAsync";
import { analyse } from "../analysis";
import { linesOf } from "../lines";

export const sourcesNow = (): Sources => ({
  listings: listings.value,
  hosted: catalogue.value.symbols,
  isLive: !!catalogue.value.live,
  fetched: fetchedListing,
});

/** Some holdings' lines at once, and their analysis when it is ready. `currency` is the total's. */
export function useAnalysis(held: Holding[] | undefined, currency?: string) {
  const sources = sourcesNow();
  const lines = useMemo(() => linesOf(held ?? [], sources), [held, ...Object.values(sources)]);
  const settings = { currency, rates: rates.value };
  const analysis = useAsync(
    async (signal) =>
      lines.length ? analyse(lines, settings, await openModel(modelsFor("")[0]), signal) : undefined,
    [lines, currency, settings.rates],
  );
  return { lines, ...analysis };
}
