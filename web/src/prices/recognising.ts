/**
 * Infer a security's exchange, kind and currency from its symbol and its dates. The twin of
 * prices/recognising.py.
 */
import markets from "@spec/markets.json";
import units from "@spec/units.json";
import { calendarFor, calendarOf } from "./calendars";
import { type Kind, type Security, securityFrom } from "./security";
import { HUNDREDTHS } from "./units";

const QUOTED_IN = new RegExp(units.quotedIn.replace("CURRENCY", markets.currencies));
const KINDS = units.kinds as Record<string, Kind | undefined>;
const CURRENCIES = units.exchanges as Record<string, string | undefined>;
const LOTS = units.lots as Record<string, number | undefined>;

const kindOf = (symbol: string, exchange: string): Kind =>
  KINDS[exchange] ?? (new RegExp(markets.notShares).test(symbol) ? "index" : "");

/** Fill in the exchange, kind, currency and lot, where no source, file or user gave them. */
export function recognise(label: string, days: Int32Array, known: Partial<Security>): Security {
  const symbol = label.toUpperCase();
  const [exchange, named] = [known.exchange || calendarOf(symbol, days), calendarFor(symbol)];
  const kind = known.kind || kindOf(symbol, exchange || named);
  if (kind === "currency" || kind === "coin")
    return securityFrom(known, { kind, exchange, currency: QUOTED_IN.exec(symbol)?.[1] });
  if (kind === "index" || kind === "future") return securityFrom(known, { kind, exchange });
  // A suffix names the market even where the dates don't follow its calendar.
  const isNamed = named !== "" && named !== markets.plainSymbol;
  const market = known.exchange || (isNamed ? named : exchange);
  const currency = CURRENCIES[market] ?? "";
  // Holidays alone can't tell pence from pounds, or a share that trades in lots from a fund.
  if (!isNamed && !known.exchange)
    return securityFrom(known, { exchange, currency: HUNDREDTHS.has(currency) ? "" : currency });
  return securityFrom(known, { exchange, currency, lot: kind === "fund" ? null : LOTS[market] });
}
