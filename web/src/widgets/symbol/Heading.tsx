import { describeAge, isStale } from "../../prices/calendars";
import { catalogue } from "../../store/catalogue";
import { feedOf } from "../../store/services";
import { href, route } from "../../navigation/route";
import { formatDay } from "../../ui/format";
import { setSymbolParams } from "../../navigation/selection";
import { CurrentPricesLink } from "../services/onDemand";
import { StarButton } from "./StarButton";
import { LastPrice, TypeSpotLink } from "./LastPrice";
import { OriginBadge } from "./OriginBadge";
import { Rename } from "./Rename";
import type { SymbolContext } from "./context";

export function Heading({ listing, prices }: SymbolContext) {
  const day = prices.days[prices.days.length - 1];
  const { symbol } = prices;
  const { name } = prices.security;
  const isSample = listing.from === "sample";
  return (
    <div class="symbol-head">
      <div class="symbol-name">
        <h1>
          {symbol} {name && <span class="muted">{name}</span>}
        </h1>
        {/* With the symbol in the address, the page stays on it when its star goes. */}
        <StarButton listing={listing} onChange={() => setSymbolParams({}, { replace: true })} />
      </div>
      <LastPrice prices={prices} />
      <div class={isSample ? "row notice warn sample" : "row muted small"}>
        {isSample ? (
          <span>
            <strong>Old sample.</strong> It ends on {formatDay(day)}
            <span class="wide-only">, so these are not today's prices</span>.
          </span>
        ) : (
          <>
            {/* The note below names a service, and a phone has no room to say it twice. */}
            <OriginBadge {...listing} isWideOnly={Boolean(feedOf(listing))} />
            <span class={isStale(day) ? "badge warn" : undefined}>
              Last price {describeAge(day)}, {formatDay(day, { year: isStale(day) })}
            </span>
            <TypeSpotLink />
          </>
        )}
        {isSample && catalogue.value.live && (
          <a href={href(route.value.view, { symbol })}>Get current prices</a>
        )}
        <CurrentPricesLink listing={listing} prices={prices} />
        {listing.from === "file" && <Rename symbol={listing.symbol} />}
      </div>
    </div>
  );
}
