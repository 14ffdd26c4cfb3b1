/** A published history with the rows that the user added to it. Wherever the site has a day, the site's wins. */
import { agreement } from "../prices/agreement";
import { dayNumber } from "../prices/calendars";
import { JoinError, joinPrices } from "../prices/joining";
import type { Prices } from "../prices/prices";
import { securityFrom } from "../prices/security";

function onDays(prices: Prices, isKept: (day: number) => boolean): Prices {
  const cut = (column: Float64Array) => column.filter((_, row) => isKept(prices.days[row]));
  const others = Object.entries(prices.otherColumns ?? {});
  return {
    ...prices,
    repairs: prices.repairs.filter(({ date }) => isKept(dayNumber(date))),
    days: prices.days.filter(isKept),
    open: cut(prices.open),
    high: cut(prices.high),
    low: cut(prices.low),
    close: cut(prices.close),
    adjClose: cut(prices.adjClose),
    volume: cut(prices.volume),
    otherColumns: Object.fromEntries(others.map(([header, column]) => [header, cut(column)])),
  };
}

/** Lay the user's rows over the site's. It takes two joins, since in each the later history wins. */
function joined(published: Prices, own: Prices): Prices {
  const reach = published.days[published.days.length - 1];
  const join = (old: Prices, fresh: Prices) => joinPrices(old, fresh, "ask", true).prices;
  const earlier = onDays(own, (day) => day <= reach);
  const past = earlier.days.length ? join(earlier, published) : published;
  if (earlier.days.length === own.days.length) return past;
  // The last day on which they agree links the later rows, and shows any split between the two.
  const link = agreement(own.symbol, own, published, "as-is").days.at(-1);
  return join(
    past,
    onDays(own, (day) => day > reach || day === link),
  );
}

export function withOwnRows(published: Prices, own: Prices): Prices {
  try {
    const prices = joined(published, own);
    const { currency, dividends } = prices.security;
    const security = securityFrom({ currency, dividends }, published.security, prices.security);
    const source = `${published.source}, and your own rows from ${own.source}`;
    return { ...prices, symbol: published.symbol, security, source, liveRecord: published.liveRecord };
  } catch (error) {
    if (!(error instanceof JoinError)) throw error;
    const message = "The rows that you added no longer agree with this site's, so they are left out.";
    return {
      ...published,
      repairs: [...published.repairs, { kind: "own", date: "", message, doubtful: true }],
    };
  }
}
