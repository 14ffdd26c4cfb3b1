import { describeAge, today } from "../../prices/calendars";
import { catalogue } from "../../store/catalogue";
import { href, route } from "../../ui/route";
import { formatDay, formatMoney } from "../../ui/format";
import { adjust } from "../../ui/selection";
import { CurrentPricesLink } from "../live/onDemand";
import { StarButton } from "./StarButton";
import { Change } from "./Change";
import { OriginBadge } from "./OriginBadge";
import { Rename } from "./Rename";
import type { Subject } from "./subject";

/** Longer than any ordinary break in trading. */
const STALE_DAYS = 5;

export function Heading({ listing, prices }: Subject) {
  const last = prices.days.length - 1;
  const day = prices.days[last];
  const { symbol } = prices;
  const { name } = prices.security;
  return (
    <div class="symbol-head">
      <div class="symbol-name">
        <h1>
          {symbol} {name && <span class="muted">{name}</span>}
        </h1>
        {/* With the symbol in the address, the page stays on it when its star goes. */}
        <StarButton listing={listing} onChange={() => adjust({}, { replace: true })} />
      </div>
      <p class="last-price">
        <b>{formatMoney(prices.close[last], prices.security.currency)}</b>{" "}
        <Change by={prices.adjClose[last] / prices.adjClose[last - 1] - 1} decimals={2} />
      </p>
      <div class="row muted small">
        <OriginBadge {...listing} />
        <span class={today() - day > STALE_DAYS ? "badge warn" : undefined}>
          <span>
            Last price {describeAge(day)}
            <span class="wide-only">, {formatDay(day)}</span>
          </span>
        </span>
        {listing.from === "sample" && catalogue.value.live && (
          <a href={href(route.value.view, { symbol })}>Get current prices</a>
        )}
        <CurrentPricesLink listing={listing} prices={prices} />
        {listing.from === "file" && <Rename symbol={listing.symbol} />}
      </div>
    </div>
  );
}
