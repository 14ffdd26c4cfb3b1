import { followed } from "../../store/catalogue";
import { feedOf } from "../../store/services";
import { starOf } from "../../store/stars";
import type { Listing } from "../../store/listing";
import { route } from "../../navigation/route";
import { selected, SYMBOL_VIEWS } from "../../navigation/selection";
import { Failures, Progress } from "./Progress";
import { useRefresh } from "./useRefresh";

const openedAt = (listing: Listing): number => starOf(listing)?.openedAt ?? 0;

/** The one last looked at comes first, since the rest may have to wait their turn. */
const feedsBeside = (shown?: Listing) =>
  followed
    .peek()
    .filter((listing) => listing !== shown)
    .sort((a, b) => openedAt(b) - openedAt(a))
    .flatMap((listing) => feedOf(listing) ?? []);

/** Refreshes the fetched symbols that have a star or a plan, as the site opens. */
export function StarredPrices() {
  // The symbol on the page looks after itself, for as long as it is there.
  const isOneShown = SYMBOL_VIEWS.includes(route.value.view);
  const [progress, again] = useRefresh(
    () => feedsBeside(isOneShown ? selected.peek() : undefined),
    [isOneShown],
  );
  return (
    <>
      <Failures failures={progress.failures} again={again} />
      {progress.done < progress.total && (
        <div class="toast live-toast">
          <Progress progress={progress} what="your symbols" />
        </div>
      )}
    </>
  );
}
