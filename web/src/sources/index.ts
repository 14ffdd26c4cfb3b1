/** The price services that a browser can ask by itself. Nothing here stores anything, or asks unbidden. */
import { datesAhead, secondsToClose } from "../prices/calendars";
import { clean } from "../prices/clean";
import type { Prices } from "../prices/prices";
import { securityFrom } from "../prices/security";
import { binance } from "./binance";
import { defeatBeta } from "./defeatBeta";
import { frankfurter } from "./frankfurter";
import type { ServiceName } from "./origins";
import { type Connection, type Instrument, type Service, ServiceError } from "./service";
import { isAmerican, twelveData } from "./twelveData";

export { coinCalled } from "./binance";

/** How often to look for a price that is late, or yet to be corrected. */
const AGAIN_MS = 3_600_000;

/** Of those that have a symbol, the first is offered first. */
export const SERVICES: Record<ServiceName, Service> = {
  Frankfurter: frankfurter,
  Binance: binance,
  "Defeat Beta": defeatBeta,
  "Twelve Data": twelveData,
};

export const instrumentsFor = (typed: string): Instrument[] =>
  Object.values(SERVICES).flatMap(({ name, spell }) => {
    const symbol = spell(typed.trim().toUpperCase());
    return symbol ? { service: name, symbol } : [];
  });

/** Whether it probably takes a paid plan. */
export const isPaidFor = ({ service, symbol }: Instrument): boolean =>
  service === twelveData.name && !isAmerican(symbol);

export interface Download {
  prices: Prices;
  /** Whether they reach back as far as the service does. */
  isWhole: boolean;
  /** When there should be something new to ask for, in Unix milliseconds. */
  dueAt: number;
}

/** An instrument's finished days, cleaned as any file's are. */
export async function download({ service, symbol }: Instrument, connection: Connection): Promise<Download> {
  const { history, delayMinutes } = SERVICES[service];
  const { rows, isCutShort, isProvisional, source, ...facts } = await history(symbol, connection);
  if (!rows.days.length) throw new ServiceError("unknown", service, symbol);
  const prices = clean(symbol, rows, {}, { ...securityFrom(facts, connection.known), source });
  const now = Date.now();
  const [next] = datesAhead(prices, 1).days;
  const wait = 1000 * (secondsToClose(prices.security.exchange, next, now / 1000) + 60 * delayMinutes);
  return {
    prices,
    isWhole: connection.since === undefined && !isCutShort,
    dueAt: now + (wait > 0 && !isProvisional ? wait : AGAIN_MS),
  };
}
