import { catalogue, fetchLive } from "../../store/catalogue";
import type { Listing } from "../../store/listing";
import { useAsync } from "../../ui/useAsync";

const refreshed = new Set<string>();

/** Under `serve`, bring stored symbols up to date, once a page. Offline, what was saved will do. */
export function useLiveRefresh(listings: Listing[]): void {
  useAsync(async () => {
    for (const { symbol, from } of listings) {
      if (!catalogue.peek().live || from !== "site" || refreshed.has(symbol)) continue;
      refreshed.add(symbol);
      await fetchLive(symbol).catch(() => undefined);
    }
  }, [listings.length]);
}
