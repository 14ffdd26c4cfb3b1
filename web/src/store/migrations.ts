/** Values that earlier releases stored, in today's form. The database and backups both pass through here. */
import { listedDividends, settleDividends } from "../prices/clean/dividends";
import type { Prices } from "../prices/prices";
import { recognise } from "../prices/recognising";
import type { Security } from "../prices/security";
import { HUNDREDTHS } from "../prices/units";
import { hundredthsOf } from "../risk/currencies";
import type { Holding } from "../risk/holdings";
import { idByName } from "./listing";

export const FORMAT = 2;

type Entry = { table: string; key: string; value?: unknown };
type FlatPrices = Omit<Prices, "security"> & Partial<Security> & { calendar: string };

/** Format 1 kept a security's facts among the columns. */
function withSecurity({ name, currency, calendar, earnings, ...prices }: FlatPrices): Prices {
  const { days, close, adjClose, otherColumns, repairs } = prices;
  // That calendar may have been a guess from the dates, which is no ground for a unit or a lot.
  const security = recognise(prices.symbol, days, {
    name,
    currency,
    earnings,
    dividends: listedDividends(days, otherColumns),
  });
  // Closes that were given alone were copied to the adjusted ones, so only a gap with dividends in it tells.
  const [bars, listed] = [{ days, close, adj_close: adjClose }, security.dividends];
  const inGap = settleDividends(bars, true, security, repairs);
  security.dividends = inGap?.length || listed ? inGap : settleDividends(bars, false, security, repairs);
  const id = idByName({ symbol: prices.symbol, from: "file" });
  return { ...prices, security: { ...security, id, exchange: calendar || security.exchange } };
}

/** Format 1 copied a broker's currency into `unit`, where it would now overrule the pence of a London symbol. */
function withBrokersUnit(holding: Holding): Holding {
  const { symbol, unit = "", quote, aliases } = holding;
  const isBrokers = quote?.unit === unit || aliases?.some((alias) => alias.endsWith(` ${unit}`));
  const mayBePence = HUNDREDTHS.has(recognise(symbol, new Int32Array(), {}).currency);
  if (!unit || !isBrokers || !mayBePence || hundredthsOf(unit)) return holding;
  return { ...holding, unit: undefined, quote: quote ?? { price: NaN, unit } };
}

/** Bring an entry of an earlier format up to date. One that is damaged is left for its reader to refuse. */
export function upgraded<T extends Entry>(entry: T, format: number): T {
  if (format === FORMAT) return entry;
  const value = entry.value as Partial<FlatPrices> & { before?: Entry[] };
  if (entry.table === "prices" && value?.days?.length && typeof value.symbol === "string")
    return { ...entry, value: withSecurity(value as FlatPrices) };
  if (entry.table === "listings" && typeof value?.symbol === "string")
    return { ...entry, value: { ...value, id: idByName({ symbol: value.symbol, from: "file" }) } };
  if (entry.table === "holdings" && typeof value?.symbol === "string")
    return { ...entry, value: withBrokersUnit(value as Holding) };
  // Format 1 kept one plan for each symbol, under a key such as "site AAPL".
  if (entry.table === "plans" && value)
    return { ...entry, value: [{ ...value, symbol: entry.key.replace(/^\S+ /, "") }] };
  if (entry.table === "replaced" && Array.isArray(value?.before))
    return { ...entry, value: { ...value, before: value.before.map((one) => upgraded(one, format)) } };
  return entry;
}
