import { describeAge, today } from "../../prices/calendars";
import { catalogue } from "../../store/catalogue";
import { href, route } from "../../ui/route";
import { formatDay, formatMoney } from "../../ui/format";
import { Change } from "./Change";
import { OriginBadge } from "./OriginBadge";
import { Rename } from "./Rename";
import type { Subject } from "./subject";

/** Longer than any ordinary break in trading. */
const STALE_DAYS = 5;

export function Heading({ listing, prices }: Subject) {
  const last = prices.days.length - 1;
  const day = prices.days[last];
  const { symbol, name } = prices;
  return (
    <div class="symbol-head">
      <h1>
        {symbol} {name && <span class="muted">{name}</span>}
      </h1>
      <p class="last-price">
        <b>{formatMoney(prices.close[last], prices.currency)}</b>{" "}
        <Change by={prices.adjClose[last] / prices.adjClose[last - 1] - 1} decimals={2} />
      </p>
      <div class="row muted small">
        <OriginBadge from={listing.from} />
        <span class={`badge ${today() - day > STALE_DAYS ? "warn" : "good"}`}>
          Last price {describeAge(day)}
        </span>
        <span>{formatDay(day)}</span>
        {listing.from === "sample" && catalogue.value.live && (
          <a href={href(route.value.view, { symbol })}>Get current prices</a>
        )}
        {listing.from === "file" && <Rename symbol={listing.symbol} />}
      </div>
    </div>
  );
}
