/** Stocks and funds, from Twelve Data, with the visitor's own key. */
import markets from "@spec/markets.json";
import { calendarFor, calendarOf, dayNumber, isoDate, secondsToClose } from "../prices/calendars";
import { type Get, isServiceError, type Service, ServiceError, type ServiceErrorKind } from "./service";

type Bar = { datetime: string } & Partial<Record<"open" | "high" | "low" | "close" | "volume", string>>;

interface Page {
  meta: { currency?: string; exchange?: string; exchange_timezone?: string };
  /** Newest first. */
  values: Bar[];
}

const NAME = "Twelve Data";
const PAGE_ROWS = 5000;
/** Time for the closing auction to be reported. */
const DELAY_MINUTES = 30;

/** A ticker, a class of share and Yahoo's suffix for an exchange: BRK.B, VOD.L, VOLV-B.ST. */
const TICKER = new RegExp(
  `^([A-Z0-9][A-Z0-9&]{0,11})(?:[-./ ]([A-Z]))??(?:\\.(${Object.keys(markets.suffixes).join("|")}))?$`,
);
/** A calendar is named for its exchange's code. These exchanges borrow another's calendar. */
const EXCHANGES: Record<string, string> = { NS: "XNSE", V: "XTSX", SZ: "XSHE", KQ: "XKOS", T: "XJPX" };

export const isAmerican = (symbol: string): boolean => calendarFor(symbol) === markets.plainSymbol;

/** An unknown symbol and a paid one share a status, as do the two limits, so the words tell them apart. */
function troubleOf(code: number, message: string): ServiceErrorKind {
  if (code === 401) return "key";
  if (code === 429) return /for the day/i.test(message) ? "dayLimit" : "limit";
  if (code === 403 || /available (starting|exclusively) with/i.test(message)) return "paid";
  if (code !== 400 && code !== 404) return "down";
  return /missing or invalid|symbol\W* not found/i.test(message) ? "unknown" : "unknownOrPaid";
}

async function page(symbol: string, get: Get, since?: number, before?: string): Promise<Page> {
  const [ticker, suffix] = symbol.split(".");
  const { status, body } = await get("/time_series", {
    symbol: ticker.replace("-", "."),
    mic_code: isAmerican(symbol) ? undefined : (EXCHANGES[suffix] ?? calendarFor(symbol)),
    interval: "1day",
    outputsize: PAGE_ROWS,
    // Adjusted for dividends too, past closes would be prices at which nobody traded.
    adjust: "splits",
    start_date: since === undefined ? undefined : isoDate(since),
    end_date: before,
  });
  // An error may come with the status 200.
  const { meta, values, code = status, message = "" } = Object(body);
  const isDated = (bar?: Bar) => dayNumber(String(bar?.datetime)) > -Infinity;
  if (meta && Array.isArray(values) && values.every(isDated)) return { meta, values };
  throw new ServiceError(troubleOf(code, message), NAME, symbol);
}

/** Add older pages to `bars`, which are oldest first. False if some are left. */
async function addOlder(bars: Bar[], older: (before: string) => Promise<Page | undefined>): Promise<boolean> {
  for (let rows = bars.length; rows >= PAGE_ROWS;) {
    const { datetime: first } = bars[0];
    try {
      const { values } = (await older(first)) ?? {};
      if (!values) return false;
      const added = values.filter(({ datetime }) => datetime < first);
      bars.unshift(...added.reverse());
      rows = added.length && values.length;
    } catch (error) {
      // The latest twenty years are worth having, whatever became of the rest.
      return isServiceError(error, "unknownOrPaid");
    }
  }
  return true;
}

export const twelveData: Service = {
  name: NAME,
  covers: "stocks and funds",
  terms: [
    { label: "Twelve Data's terms", address: "https://twelvedata.com/terms" },
    { label: "its plans", address: "https://twelvedata.com/pricing" },
  ],
  caution:
    "The free plan has mostly US symbols, is for personal use, and may not cover showing its prices in a chart.",
  key: { page: "https://twelvedata.com/register", headers: (key) => ({ Authorization: `apikey ${key}` }) },
  requestsPerMinute: 8,
  delayMinutes: DELAY_MINUTES,

  spell(typed) {
    const [, ticker, kind, suffix = "US"] = TICKER.exec(typed) ?? [];
    if (!ticker) return undefined;
    const symbol = ticker + (kind ? `-${kind}` : "") + (suffix === "US" ? "" : `.${suffix}`);
    // That leaves out account numbers, CUSIPs and words such as DOWNLOAD.
    const isListed = isAmerican(symbol)
      ? /^[A-Z]{1,5}$/.test(ticker)
      : !calendarFor(symbol).startsWith("24/");
    return isListed ? symbol : undefined;
  },

  explain: () => "Adjusted for splits, but not for dividends: a dividend shows as a small fall.",

  async history(symbol, { get, since, mayPage }) {
    const now = new Date();
    const { meta, values } = await page(symbol, get, since);
    const bars = values.toReversed();
    const isWhole = await addOlder(bars, async (before) =>
      (await mayPage()) ? page(symbol, get, since, before) : undefined,
    );

    const dayOf = ({ datetime }: Bar) => dayNumber(datetime);
    // Swedish writes a date as ISO 8601 does.
    const localDay = dayNumber(now.toLocaleString("sv", { timeZone: meta.exchange_timezone || "UTC" }));
    const calendar = calendarOf(symbol, Int32Array.from(bars, dayOf));
    const hasClosed = secondsToClose(calendar, localDay, now.getTime() / 1000) <= -60 * DELAY_MINUTES;
    const finished = bars.filter((bar) => dayOf(bar) < localDay + Number(Boolean(calendar) && hasClosed));
    const [open, high, low, close, volume] = (["open", "high", "low", "close", "volume"] as const).map(
      (role) => finished.map((bar) => parseFloat(bar[role] ?? "")),
    );
    const days = finished.map(dayOf);
    // Until midnight a US bar counts the trades of a few venues, so its volume would pass for a very quiet day.
    const isProvisional = isAmerican(symbol) && days.at(-1) === localDay;
    if (isProvisional) volume[days.length - 1] = NaN;
    return {
      rows: { days, open, high, low, close, volume },
      currency: meta.currency ?? "",
      source: meta.exchange ? `${meta.exchange}, through ${NAME}` : NAME,
      isCutShort: !isWhole,
      isProvisional,
    };
  },
};
