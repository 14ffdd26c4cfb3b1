/** The places where price services show on the first page. Their code loads only once one has work to do. */
import { datesAhead, secondsToClose } from "../../prices/calendars";
import type { Prices } from "../../prices/prices";
import type { Listing } from "../../store/listing";
import { feedOf, hasAgreements, servicesOn, servicesReady } from "../../store/services";
import { href, route } from "../../navigation/route";
import { useAsync } from "../../ui/useAsync";
import type { Props } from "./GetPrices";

/** Whether a service may have this symbol. None has an index, a future or a file called "my prices". */
const mayBeServed = (symbol: string): boolean => /^[A-Z0-9][A-Z0-9&./-]*(=X)?$/.test(symbol);

const load = async (after?: Promise<unknown>) =>
  (await Promise.all([import("./parts"), servicesReady, after]))[0];

export function GetPrices(props: Props) {
  const isOn = servicesOn.value;
  const { value: parts, error } = useAsync(() => (isOn ? load() : undefined), [isOn]);
  if (!isOn || error) return props.children();
  return parts ? <parts.GetPrices key={`${props.from} ${props.symbol}`} {...props} /> : null;
}

export function FeedNote({ listing }: { listing: Listing }) {
  const feed = feedOf(listing);
  const { value: parts } = useAsync(() => feed && load(), [Boolean(feed)]);
  return parts && feed ? <parts.FeedNote key={listing.symbol} listing={listing} feed={feed} /> : null;
}

/** Until the site is `ready`, it isn't known whether its host allows services. */
export function StarredPrices({ ready }: { ready: Promise<unknown> }) {
  const isOn = hasAgreements.value && servicesOn.value;
  const { value: parts } = useAsync(() => (isOn ? load(ready) : undefined), [isOn]);
  return parts ? <parts.StarredPrices /> : null;
}

/** The way from prices that a later day has overtaken to a service's. */
export function CurrentPricesLink({ listing, prices }: { listing: Listing; prices: Prices }) {
  if (!servicesOn.value || feedOf(listing) || !mayBeServed(listing.symbol)) return null;
  const [next] = datesAhead(prices, 1).days;
  if (secondsToClose(prices.security.exchange, next, Date.now() / 1000) > 0) return null;
  const { view, params } = route.value;
  const address = href(view, { symbol: listing.symbol, from: "current", days: params.days, ask: params.ask });
  return <a href={address}>Get current prices</a>;
}
