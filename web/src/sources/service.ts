/** What a price service is to the rest of the site, and the ways in which asking one goes wrong. */
import type { RawRows } from "../prices/clean";
import type { Security } from "../prices/security";
import type { ServiceName } from "./origins";

/** Something that a service has prices for. `symbol` is its one spelling on this site. */
export interface Instrument {
  service: ServiceName;
  symbol: string;
}

export interface Reply {
  status: number;
  /** Undefined unless it is JSON. */
  body: unknown;
}

export type Get = (path: string, query: Record<string, string | number | undefined>) => Promise<Reply>;

/** A request for a path at the service's address. */
export type Send = (path: string, options?: RequestInit) => Promise<Response>;

export interface Connection {
  get: Get;
  send: Send;
  /** What is known of the security beforehand. The service's own facts overrule it. */
  known?: Partial<Security>;
  /** The first day that is needed. Without one, all that the service has. */
  since?: number;
  /** Whether a request can be spared for older rows. */
  mayPage: () => Promise<boolean>;
}

/** Finished days only, not yet cleaned. */
export interface ServiceHistory extends Partial<Security> {
  rows: RawRows;
  source: string;
  /** Older rows were left for another time. */
  isCutShort?: boolean;
  /** The service is yet to correct the last day. */
  isProvisional?: boolean;
}

export interface Service {
  name: ServiceName;
  /** Who gets the requests, if that is another. */
  host?: string;
  /** As in "It has the daily prices of coins". */
  covers: string;
  terms: { label: string; address: string }[];
  /** What to know before accepting those. */
  caution: string;
  /** Where it needs a key: the page that gives one, and the headers that carry it. */
  key?: { page: string; headers: (key: string) => Record<string, string> };
  requestsPerMinute: number;
  /** How long after a day's close, by the symbol's calendar, its price can be had. */
  delayMinutes: number;
  /** The site's spelling of a symbol in capitals, if it is of a kind that this service has. */
  spell(typed: string): string | undefined;
  /** What a reader must know about its prices of this symbol. */
  explain(symbol: string): string;
  history(symbol: string, connection: Connection): Promise<ServiceHistory>;
}

/** The service's own words are never shown, since they might repeat the key. */
const MESSAGES = {
  offline: (service: string) => `You are offline, so ${service} can't be asked.`,
  unreachable: (service: string) =>
    `${service} can't be reached. Check your connection, and any blocker in your browser.`,
  down: (service: string) => `${service} isn't answering as it should. Try again later.`,
  region: (service: string) => `${service} refuses requests from your country or network.`,
  refused: (service: string) =>
    `${service} refuses your requests: there were too many, or it doesn't serve your network. Try again later.`,
  limit: (service: string) => `${service} has had too many requests from you. Try again in a minute.`,
  dayLimit: (service: string) =>
    `Your key has used all of today's requests to ${service}. They start again at midnight UTC.`,
  key: (service: string) => `${service} doesn't accept your key. Check it, and enter it again.`,
  consent: (service: string) => `You haven't agreed to use ${service} in this browser.`,
  unknown: (service: string, symbol: string) => `${service} doesn't know ${symbol}. Check the spelling.`,
  lacking: (service: string, symbol: string) =>
    `${service} has no prices of ${symbol}. It has most US stocks, but few funds.`,
  paid: (service: string, symbol: string) => `${service} gives ${symbol} only on a paid plan.`,
  unknownOrPaid: (service: string, symbol: string) =>
    `${service} has no prices of ${symbol} for your key. Outside the US, most need a paid plan.`,
};

export type ServiceErrorKind = keyof typeof MESSAGES;

const OF_ONE_SYMBOL: ServiceErrorKind[] = ["unknown", "lacking", "paid", "unknownOrPaid"];

export class ServiceError extends Error {
  /** Asking for any other symbol would end the same way. */
  readonly isGeneral: boolean;

  constructor(
    readonly kind: ServiceErrorKind,
    readonly service: ServiceName,
    symbol = "",
  ) {
    super(MESSAGES[kind](service, symbol));
    this.isGeneral = !OF_ONE_SYMBOL.includes(kind);
  }
}

export const isServiceError = (error: unknown, kind: ServiceErrorKind): error is ServiceError =>
  error instanceof ServiceError && error.kind === kind;
