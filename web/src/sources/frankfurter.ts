/** Currencies: the European Central Bank's reference rates, which Frankfurter passes on. */
import { dayNumber, isoDate } from "../prices/calendars";
import { type Service, ServiceError, type ServiceErrorKind } from "./service";

const NAME = "Frankfurter";
const EURO = "EUR";
const FIRST_FIXING = "1999-01-04";
const TROUBLES: Record<number, ServiceErrorKind> = { 404: "unknown", 422: "unknown", 429: "limit" };

/** Those that the ECB fixes. */
const CURRENCY =
  "(EUR|USD|JPY|GBP|CHF|AUD|BRL|CAD|CNY|CZK|DKK|HKD|HUF|IDR|ILS|INR|ISK|KRW|MXN|MYR|NOK|NZD|PHP|PLN|RON|SEK|SGD|THB|TRY|ZAR)";
const PAIR = new RegExp(`^${CURRENCY}[-/ ]?${CURRENCY}(?:=X)?$`);
/** Yahoo's JPY=X is the yen that a dollar buys. */
const AGAINST_DOLLAR = new RegExp(`^${CURRENCY}=X$`);

const halves = (symbol: string) => [symbol.slice(0, 3), symbol.slice(3)];

export const frankfurter: Service = {
  name: NAME,
  covers: "currencies",
  terms: [
    { label: "Frankfurter's terms", address: "https://frankfurter.dev/" },
    {
      label: "the ECB's",
      address: "https://www.ecb.europa.eu/services/using-our-site/disclaimer/html/index.en.html",
    },
  ],
  caution: "The rates are the European Central Bank's, and are free to use if it is named.",
  // It publishes no limit.
  requestsPerMinute: 60,
  // They are fixed at 14:10 in Frankfurt, and are out by 16:30.
  delayMinutes: 140,

  spell(typed) {
    const [, base, quote] = PAIR.exec(AGAINST_DOLLAR.test(typed) ? `USD${typed}` : typed) ?? [];
    return base === quote ? undefined : base + quote;
  },

  explain: (symbol) =>
    `${symbol.startsWith(EURO) ? "This is the European Central Bank's fixing" : "Worked out from the European Central Bank's fixings"}: ` +
    "one rate each working day, at about 14:10 in Frankfurt. You can't trade at it, and it has no high or low.",

  /** Its own cross rates are rounded to as few as two figures, so the euro's are divided here. */
  async history(symbol, { get, since }) {
    const [base, quote] = halves(symbol);
    const symbols = [base, quote].filter((currency) => currency !== EURO).join();
    const first = since === undefined ? FIRST_FIXING : isoDate(Math.max(since, dayNumber(FIRST_FIXING)));
    const { status, body } = await get(`/v1/${first}..`, { base: EURO, symbols });
    const reply = body as { base?: string; rates?: Record<string, Record<string, number>> } | undefined;
    if (!reply?.rates) throw new ServiceError(TROUBLES[status] ?? "down", NAME, symbol);
    const fixings = Object.entries(reply.rates)
      .map(([date, rates]) => {
        const rateOf = (currency: string) => (currency === reply.base ? 1 : rates?.[currency]);
        return { day: dayNumber(date), close: rateOf(quote) / rateOf(base) };
      })
      .filter(({ day, close }) => day > 0 && close > 0);
    const credit = base === EURO ? "ECB reference rate" : "from the ECB's reference rates";
    return {
      rows: { days: fixings.map(({ day }) => day), close: fixings.map(({ close }) => close) },
      name: `${base} in ${quote} (${credit})`,
      kind: "currency",
      exchange: "TARGET",
      currency: quote,
      source: `the ECB, through ${NAME}`,
    };
  },
};
