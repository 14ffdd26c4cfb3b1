import { paramsOf } from "../../store/catalogue";
import { typedEarnings } from "../../store/earnings";
import { keyOf, type Listing } from "../../store/listing";
import { splitChoicesFor } from "../../store/splitChoices";
import { plansOf } from "../../store/plans";
import { href } from "../../navigation/route";
import { Button } from "../../ui/Button";
import { useAsync } from "../../ui/useAsync";
import { newsOf, type SymbolNews } from "./newsOf";
import { useLiveRefresh } from "./useLiveRefresh";
import { isRead, noteVisits, type Visit, visitTo } from "../../store/visits";
import "./news.css";

interface Item extends SymbolNews {
  listing: Listing;
  /** Missing where its prices could not be checked, so that its news waits for the next visit. */
  visit?: Visit;
}

async function itemOf(listing: Listing): Promise<Item> {
  // The tab may have closed between saving a plan and noting that visit.
  const visit = await visitTo(listing, plansOf(listing).at(-1)?.from);
  return newsOf(listing, visit.since).then(
    (news) => ({ listing, ...news, visit }),
    (error: Error) => ({ listing, sentences: [`It could not be checked. ${error.message}`] }),
  );
}

const visitsIn = (items: Item[], more?: Partial<Visit>) =>
  items.flatMap(({ listing, visit }): [Listing, Visit][] =>
    visit ? [[listing, { ...visit, ...more }]] : [],
  );

/** What has happened to the symbols that are starred or have a plan. With no news it shows nothing. */
export function News({ followed }: { followed: Listing[] }) {
  const { latest: items = [] } = useAsync(
    async (signal) => {
      const items = await Promise.all(followed.map(itemOf));
      signal.throwIfAborted();
      await noteVisits(visitsIn(items));
      return items.sort((a, b) => Number(Boolean(b.isUrgent)) - Number(Boolean(a.isUrgent)));
    },
    [JSON.stringify(followed.map((one) => [one, typedEarnings(one), splitChoicesFor(one), plansOf(one)]))],
  );
  useLiveRefresh(followed);
  const unread = items.filter(({ listing, sentences }) => sentences.length && !isRead(listing));
  if (!unread.length) return null;
  return (
    <section class="notice news" aria-label="Since your last visit">
      <div class="row spread">
        <h2>Since your last visit</h2>
        {unread.some(({ listing }) => plansOf(listing).length) && <a href={href("plans")}>All plans</a>}
        <Button kind="link" onClick={() => noteVisits(visitsIn(items, { isRead: true }))}>
          Got it
        </Button>
      </div>
      <ul>
        {unread.map(({ listing, sentences }) => (
          <li key={keyOf(listing)}>
            <a href={href("forecast", paramsOf(listing))}>{listing.symbol}</a> {sentences.join(" ")}
          </li>
        ))}
      </ul>
    </section>
  );
}
