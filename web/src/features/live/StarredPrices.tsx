import { starred } from "../../store/catalogue";
import { feedOf } from "../../store/services";
import { route } from "../../ui/route";
import { selected, SYMBOL_VIEWS } from "../../ui/selection";
import { Failures, Progress } from "./Progress";
import { useRound } from "./rounds";

/** The symbol on the page looks after itself. */
function otherStarred() {
  const shown = SYMBOL_VIEWS.includes(route.peek().view) ? selected.peek() : undefined;
  return starred.peek().flatMap((listing) => (listing === shown ? [] : (feedOf(listing) ?? [])));
}

/** Refreshes the starred symbols that came from a service, as the site opens. */
export function StarredPrices() {
  const [round, again] = useRound(otherStarred, []);
  return (
    <>
      <Failures round={round} again={again} />
      {round.done < round.total && (
        <div class="card live-toast">
          <Progress round={round} what="your starred symbols" />
        </div>
      )}
    </>
  );
}
