import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import replies from "../../cases/live-replies.json";
import { DAY_MS, datesAhead, dayNumber, isoDate, weekday } from "../../../web/src/prices/calendars";
import { coinCalled, download, instrumentsFor, SERVICES } from "../../../web/src/sources";
import { ADDRESSES } from "../../../web/src/sources/origins";
import { requestsWith, sendTo } from "../../../web/src/sources/request";
import type { Instrument } from "../../../web/src/sources/service";

const KEY = "0123secret";
type Answer = { status: number; body: unknown } | "lost";

let asked: { url: URL; options: RequestInit }[];

const at = (time: string) => vi.setSystemTime(new Date(time));
const queries = () => asked.map(({ url }) => Object.fromEntries(url.searchParams));

/** Fetch what was typed from a service that gives `answer`. */
function fetched(typed: string, answer: Answer | ((query: URLSearchParams) => Answer), asking = {}) {
  vi.stubGlobal("fetch", async (url: URL, options: RequestInit) => {
    asked.push({ url, options });
    const given = typeof answer === "function" ? answer(url.searchParams) : answer;
    if (given === "lost") throw new TypeError("Failed to fetch");
    const { status, body } = given;
    return new Response(typeof body === "string" ? body : JSON.stringify(body), { status });
  });
  const instrument = instrumentsFor(typed).at(-1) as Instrument;
  const send = sendTo(SERVICES[instrument.service], ADDRESSES[instrument.service], KEY);
  return download(instrument, { ...requestsWith(send), mayPage: async () => true, ...asking });
}

const daysUpTo = (last: string, count: number) =>
  Array.from({ length: count }, (_, row) => dayNumber(last) - count + 1 + row);
const priceOn = (day: number) => (100 + 10 * Math.sin(day / 9) + Math.sin(day)).toFixed(4);

beforeEach(() => {
  asked = [];
  vi.useFakeTimers({ toFake: ["Date"] });
  at("2024-03-07T16:00Z");
  vi.stubGlobal("navigator", { onLine: true });
});
afterEach(() => void (vi.useRealTimers(), vi.unstubAllGlobals()));

test.each([
  ["Binance", "BTC-USDT", ["btc-usd", "BTC/USD", "BTCUSD", "BTCUSDT", "BTC-USDT"]],
  ["Binance", "1INCH-EUR", ["1inch/eur"]],
  ["Frankfurter", "EURUSD", ["eurusd", "EUR/USD", "EUR-USD", "EURUSD=X", " EUR USD "]],
  ["Frankfurter", "USDJPY", ["JPY=X"]],
  ["Binance", "EUR-USDT", ["eur/usdt"]],
  ["Defeat Beta,Twelve Data", "BRK-B", ["brk.b", "BRK/B", "BRK B", "BRK-B", "BRK-B.US"]],
  ["Defeat Beta,Twelve Data", "SOL", ["SOL", "SOL.US"]],
  ["Twelve Data", "VOD.L", ["vod.l"]],
  ["Twelve Data", "VOLV-B.ST", ["VOLV-B.ST"]],
  ["Twelve Data", "PETR4", ["PETR4"]],
])("%s has %s, however it is typed", (services, symbol, spellings) => {
  const instruments = services.split(",").map((service) => ({ service, symbol }));
  for (const typed of spellings) expect(instrumentsFor(typed)).toEqual(instruments);
});

test.each([
  "^GSPC",
  "GC=F",
  "USDUSD",
  "USD/USD",
  "USDVND",
  "TWD/USD",
  "037833100",
  "US0378331005",
  "my prices",
  "A,B",
  "../x",
  "",
])("no service is asked for %j", (typed) => expect(instrumentsFor(typed)).toEqual([]));

test("a well-known coin is known by its ticker or its name", () => {
  expect(["BTC", "BITCOIN", "AAPL"].map(coinCalled)).toEqual(["BTC-USDT", "BTC-USDT", undefined]);
});

describe.each(["BTC-USD", "EURUSD", "ACME"])("asking for %s", (typed) => {
  test.each([
    [200, "<html>Sign in to this network</html>"],
    [502, "Bad gateway"],
    [200, null],
    [200, { meta: {}, values: [{ close: "1" }] }],
    [200, [{}]],
  ])("a reply of %d %j is no prices", async (status, body) => {
    await expect(fetched(typed, { status, body })).rejects.toMatchObject({
      kind: "down",
      isGeneral: true,
    });
  });

  test("no network is told from a service that can't be reached", async () => {
    await expect(fetched(typed, "lost")).rejects.toThrow("can't be reached");
    vi.stubGlobal("navigator", { onLine: false });
    await expect(fetched(typed, "lost")).rejects.toThrow("You are offline");
  });

  test("the key is in no address, and only its own service gets it", async () => {
    await fetched(typed, { status: 429, body: {} }).catch(() => undefined);
    const [{ url, options }] = asked;
    expect(url.href).not.toContain(KEY);
    const isItsOwn = url.hostname === "api.twelvedata.com";
    expect(options).toMatchObject({ credentials: "omit", redirect: isItsOwn ? "error" : "follow" });
    expect(options.headers).toEqual(isItsOwn ? { Authorization: `apikey ${KEY}` } : undefined);
  });
});

describe("Binance", () => {
  const pages = (days: number[]) => (query: URLSearchParams) => ({
    status: 200,
    body: days
      .filter((day) => day * DAY_MS <= Number(query.get("endTime") ?? Infinity))
      .slice(-Number(query.get("limit")))
      .map((day) => [day * DAY_MS, ...new Array(4).fill(priceOn(day)), "5", (day + 1) * DAY_MS - 1]),
  });

  test("its bars are in Tether, and today's is left out until midnight UTC", async () => {
    const { prices, dueAt } = await fetched("BTC-USD", replies.binance.success);
    expect([...prices.days].map(isoDate)).toEqual(["2024-03-05", "2024-03-06"]);
    expect(
      [prices.open, prices.high, prices.low, prices.close, prices.volume].map(([first]) => first),
    ).toEqual([100.5, 104, 99, 103.25, 10438.37]);
    expect(prices.security).toMatchObject({ name: "Bitcoin", currency: "USDT", exchange: "24/7" });
    expect(new Date(dueAt)).toEqual(new Date("2024-03-08T00:00Z"));
    at("2024-03-08T00:00Z");
    expect((await fetched("BTC-USD", replies.binance.success)).prices.days).toHaveLength(3);
  });

  test.each([2000, 2400])("all %d days are paged through, and a refresh takes one page", async (count) => {
    const days = daysUpTo("2024-03-07", count);
    const { prices, isWhole } = await fetched("ETH-USD", pages(days));
    expect([[...prices.days], isWhole, asked.length]).toEqual([days.slice(0, -1), true, 3]);
    await fetched("ETH-USD", pages(days), { since: days.at(-400) });
    expect(asked).toHaveLength(4);
  });

  test.each([
    [replies.binance.unknown, "unknown"],
    [replies.binance.badInterval, "down"],
    [{ status: 429, body: { code: -1003 } }, "limit"],
    [{ status: 403, body: "Forbidden" }, "refused"],
    [{ status: 451, body: { code: 0 } }, "region"],
  ])("%j means %s", (reply, kind) => expect(fetched("NOPE-USD", reply)).rejects.toMatchObject({ kind }));

  test("a refusal that the page can't read is an unknown symbol, and one lost request is not", async () => {
    const { success } = replies.binance;
    const onlyBitcoin = (query: URLSearchParams) => (query.get("symbol") === "BTCUSDT" ? success : "lost");
    await expect(fetched("NOPE-USD", onlyBitcoin)).rejects.toThrow("Binance doesn't know NOPE-USDT");
    asked = [];
    expect((await fetched("ETH-USD", () => (asked.length > 1 ? success : "lost"))).prices.days).toHaveLength(
      2,
    );
  });
});

describe("Frankfurter", () => {
  const { success, unknown } = replies.frankfurter;

  test("a cross rate is worked out from the euro's, on the days that both have", async () => {
    const { prices } = await fetched("IDR/USD", success);
    expect([...prices.close]).toEqual([1.085 / 17100, 1.0875 / 17080]);
    expect(prices.security).toMatchObject({
      name: "IDR in USD (from the ECB's reference rates)",
      currency: "USD",
    });
    expect(asked[0].url.href).toBe("https://api.frankfurter.dev/v1/1999-01-04..?base=EUR&symbols=IDR%2CUSD");
  });

  test("the euro may be on either side", async () => {
    expect((await fetched("EURUSD", success)).prices.close[0]).toBe(1.08);
    expect((await fetched("USDEUR", success)).prices.close[0]).toBe(1 / 1.08);
  });

  test("the next fixing is due in the afternoon, and a late one is looked for hourly", async () => {
    at("2024-03-07T08:00Z");
    expect(new Date((await fetched("EURUSD", success)).dueAt)).toEqual(new Date("2024-03-07T15:30Z"));
    at("2024-03-07T16:00Z");
    expect(new Date((await fetched("EURUSD", success)).dueAt)).toEqual(new Date("2024-03-07T17:00Z"));
  });

  test.each([unknown, success])("a currency that the ECB has stopped fixing is unknown", (reply) =>
    expect(fetched("USDTRY", reply)).rejects.toThrow("Frankfurter doesn't know USDTRY"),
  );

  test("no fixing is expected on the ECB's holidays", async () => {
    const rates = { "2024-12-23": { USD: 1.0393 }, "2024-12-24": { USD: 1.0395 } };
    at("2024-12-25T12:00Z");
    const { prices } = await fetched("EURUSD", { status: 200, body: { base: "EUR", rates } });
    expect(datesAhead(prices, 4).days.map(isoDate)).toEqual([
      "2024-12-27",
      "2024-12-30",
      "2024-12-31",
      "2025-01-02",
    ]);
  });
});

describe("Twelve Data", () => {
  const { success, ...errors } = replies.twelveData;
  const weekdays = daysUpTo("2024-03-06", 16_000).filter((day) => weekday(day) < 5);
  const pages = (days: number[]) => (query: URLSearchParams) => {
    const values = days
      .filter((day) => day < dayNumber(query.get("end_date") ?? "2100-01-01"))
      .slice(-Number(query.get("outputsize")))
      .map((day) => ({ datetime: isoDate(day), close: priceOn(day) }));
    return values.length
      ? { status: 200, body: { ...success.body, values: values.reverse() } }
      : errors.unknownOrPaid;
  };
  /** Some weeks of New York's sessions, so that its calendar is known. */
  const holidays = ["2024-01-01", "2024-01-15", "2024-02-19"].map(dayNumber);
  const older = weekdays.slice(-50, -2).filter((day) => day >= holidays[0] - 3 && !holidays.includes(day));
  const bars = older.map((day) => ({
    datetime: isoDate(day),
    close: `${51 + Math.sin(day)}`,
    volume: "34000000",
  }));
  const weeks = {
    status: 200,
    body: { ...success.body, values: [...success.body.values, ...bars.reverse()] },
  };

  test.each([
    ["2024-03-07T20:59Z", "2024-03-06", 35332400, "2024-03-07T21:30Z"],
    ["2024-03-07T21:10Z", "2024-03-06", 35332400, "2024-03-07T21:30Z"],
    ["2024-03-08T02:00Z", "2024-03-07", NaN, "2024-03-08T03:00Z"],
    ["2024-03-08T06:00Z", "2024-03-07", 1855000, "2024-03-08T21:30Z"],
  ])("at %s the last day is %s, with a volume of %d", async (time, last, volume, due) => {
    at(time);
    const { prices, dueAt } = await fetched("ACME", weeks);
    expect([isoDate(Math.max(...prices.days)), prices.volume.at(-1)]).toEqual([last, volume]);
    expect(new Date(dueAt)).toEqual(new Date(due));
    expect(prices).toMatchObject({ security: { currency: "USD" }, source: "NASDAQ, through Twelve Data" });
  });

  test("where the exchange's hours are unknown, a day is finished once its date has passed there", async () => {
    at("2024-03-08T02:00Z");
    expect([...(await fetched("ACME", success)).prices.close]).toEqual([51.67001, 51.42001]);
  });

  test("a class of share and an exchange are named in its own way", async () => {
    for (const typed of ["BRK-B", "VOD.L", "TCS.NS", "PETR4"]) await fetched(typed, success);
    expect(queries().map(({ symbol, mic_code }) => [symbol, mic_code])).toEqual([
      ["BRK.B", undefined],
      ["VOD", "XLON"],
      ["TCS", "XNSE"],
      ["PETR4", "BVMF"],
    ]);
  });

  test.each([11_000, 10_000])("all %d days are paged through", async (count) => {
    const { prices, isWhole } = await fetched("ACME", pages(weekdays.slice(-count)));
    expect([[...prices.days], isWhole]).toEqual([weekdays.slice(-count), true]);
  });

  test("older pages give way to the rate, and their failure loses nothing", async () => {
    const hurried = await fetched("ACME", pages(weekdays), { mayPage: async () => false });
    const refused = await fetched("ACME", (query) =>
      query.has("end_date") ? errors.limit : pages(weekdays)(query),
    );
    for (const { prices, isWhole } of [hurried, refused])
      expect([prices.days.length, isWhole]).toEqual([5000, false]);
  });

  test("each error has its own message, whatever its status, and none repeats the service's words", async () => {
    const messages = new Set<string>();
    for (const [kind, { status, body }] of Object.entries(errors)) {
      for (const given of [status, 200]) {
        const reply = { status: given, body: { ...body, message: `${body.message} ${KEY}` } };
        const error = await fetched("ACME", reply).catch((thrown) => thrown);
        expect(error.kind).toBe(kind);
        messages.add(error.message);
      }
    }
    expect(messages.size).toBe(Object.keys(errors).length);
    expect([...messages].join()).not.toContain(KEY);
  });
});
