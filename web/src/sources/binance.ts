/** Coins, from Binance's host for public market data. */
import { DAY_MS, calendarFor } from "../prices/calendars";
import {
  type Get,
  isServiceError,
  type Reply,
  type Service,
  ServiceError,
  type ServiceErrorKind,
} from "./service";

type Bar = [openMs: number, open: string, high: string, low: string, close: string, volume: string];

const NAME = "Binance";
const PATH = "/api/v3/klines";
const PAGE_ROWS = 1000;
const INVALID_SYMBOL = -1121;
/** 418 is the ban that follows ignored 429s. 403 is its firewall's answer to a rate or to an address. */
const TROUBLES: Record<number, ServiceErrorKind> = {
  403: "refused",
  451: "region",
  418: "limit",
  429: "limit",
};

/** Those that people type with no currency. */
const COINS = new Map(
  Object.entries({
    BTC: "Bitcoin",
    ETH: "Ethereum",
    XRP: "XRP",
    BNB: "BNB",
    SOL: "Solana",
    DOGE: "Dogecoin",
    ADA: "Cardano",
    AVAX: "Avalanche",
    DOT: "Polkadot",
    LINK: "Chainlink",
    LTC: "Litecoin",
    SHIB: "Shiba Inu",
    XLM: "Stellar",
  }),
);

const QUOTES = "USDT|USDC|USD|EUR|BRL|TRY|JPY|BTC|ETH";
/** With no mark between them, only Tether or a known coin tells a pair from a ticker. */
const PAIRS = [
  new RegExp(`^([A-Z0-9]{1,16})[-/](${QUOTES})$`),
  /^([A-Z0-9]{2,16})(USDT)$/,
  new RegExp(`^(${[...COINS.keys()].join("|")})(${QUOTES})$`),
];

/** The pair that BTC or BITCOIN probably means. A stock may have the same ticker. */
export function coinCalled(typed: string): string | undefined {
  const found = [...COINS].find(([ticker, name]) => [ticker, name.toUpperCase()].includes(typed));
  return found && `${found[0]}-USDT`;
}

/**
 * Ask Binance. Its refusals lack the header that lets a page read them, so they look like a lost connection.
 */
async function replyTo(query: Parameters<Get>[1], get: Get): Promise<Reply> {
  const ask = () =>
    get(PATH, query).catch((error: unknown) => {
      if (!isServiceError(error, "unreachable")) throw error;
    });
  const reply = await ask();
  if (reply) return reply;
  // If a pair that it surely has gets an answer, and this one again gets none, this one was refused.
  const probe = await get(PATH, { symbol: "BTCUSDT", interval: "1d", limit: 1 });
  return probe.status === 200 ? ((await ask()) ?? { status: 400, body: { code: INVALID_SYMBOL } }) : probe;
}

async function page(symbol: string, get: Get, endTime?: number): Promise<Bar[]> {
  const query = { symbol: symbol.replace("-", ""), interval: "1d", limit: PAGE_ROWS, endTime };
  const { status, body } = await replyTo(query, get);
  if (Array.isArray(body) && body.every((bar) => Number.isFinite(bar?.[0]))) return body;
  const isUnknown = (body as { code?: number } | undefined)?.code === INVALID_SYMBOL;
  throw new ServiceError(isUnknown ? "unknown" : (TROUBLES[status] ?? "down"), NAME, symbol);
}

export const binance: Service = {
  name: NAME,
  covers: "coins",
  terms: [
    { label: "Binance's terms", address: "https://www.binance.com/en/terms" },
    {
      label: "those of its public data",
      address: "https://github.com/binance/binance-public-data/blob/master/TERMS_AND_CONDITIONS.md",
    },
  ],
  caution: "They may rule out commercial use, and some countries.",
  // It allows 3,000, which others on the same network share.
  requestsPerMinute: 300,
  delayMinutes: 0,

  spell(typed) {
    const [, coin, quote] = PAIRS.map((form) => form.exec(typed)).find(Boolean) ?? [];
    const currency = quote === "USD" ? "USDT" : quote;
    const isCoin = coin && calendarFor(`${coin}/${quote}`) !== "24/5";
    return isCoin && coin !== quote && coin !== currency ? `${coin}-${currency}` : undefined;
  },

  explain: (symbol) =>
    symbol.endsWith("-USDT")
      ? "Priced in Tether (USDT), a coin that aims to be worth a dollar and can stray from it. A day ends at midnight UTC."
      : "These are Binance's own trades. A day ends at midnight UTC.",

  async history(symbol, { get, since = 0 }) {
    const now = Date.now();
    let bars = await page(symbol, get);
    for (let older = bars; older.length === PAGE_ROWS && bars[0][0] > since * DAY_MS;) {
      const [first] = bars[0];
      older = (await page(symbol, get, first - 1)).filter(([openMs]) => openMs < first);
      bars = [...older, ...bars];
    }
    const finished = bars.filter(([openMs]) => openMs + DAY_MS <= now);
    const [days, open, high, low, close, volume] = [0, 1, 2, 3, 4, 5].map((place) =>
      finished.map((bar) => (place ? Number(bar[place]) : Math.floor(bar[0] / DAY_MS))),
    );
    const [coin, currency] = symbol.split("-");
    const name = COINS.get(coin) ?? "";
    return { rows: { days, open, high, low, close, volume }, name, currency, source: NAME };
  },
};
