import { useMemo } from "preact/hooks";
import { modelsFor, openModel } from "../../../engine/models";
import { catalogue, listings } from "../../../store/catalogue";
import { useAsync } from "../../../ui/useAsync";
import { fetchedListing } from "../../live/fetched";
import { analyse } from "../analysis";
import type { Holding } from "../../../risk/holdings";
import { bookOf } from "../lines";
import type { Sources } from "../matching";
import { rates } from "../../../store/holdings";

export const sourcesNow = (): Sources => ({
  listings: listings.value,
  isLive: !!catalogue.value.live,
  fetched: fetchedListing,
});

/** Some holdings' book at once, and their analysis when it is ready. `wanted` is the total's currency. */
export function useAnalysis(held: Holding[] | undefined, wanted?: string) {
  const setting = { ...sourcesNow(), wanted };
  const book = useMemo(() => bookOf(held ?? [], setting), [held, ...Object.values(setting)]);
  const typed = rates.value;
  const analysis = useAsync(
    async (signal) =>
      book.lines.length ? analyse(book, typed, await openModel(modelsFor("")[0]), signal) : undefined,
    [book, typed],
  );
  return { book, ...analysis };
}
