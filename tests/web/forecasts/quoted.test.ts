import contract from "@spec/contract.json";
import { expect, test } from "vitest";
import type { ModelOutputs } from "../../../web/src/forecasts/forecast";
import { quoted, quotedAt } from "../../../web/src/forecasts/quoted";
import { afterMove } from "../../../web/src/forecasts/spot";
import { firstTouch, touchOdds } from "../../../web/src/forecasts/touches";
import { dayNumber, isoDate, weekday } from "../../../web/src/prices/calendars";
import { joinPrices } from "../../../web/src/prices/joining";
import { readFiles } from "../../../web/src/prices/read";
import { upgraded } from "../../../web/src/store/migrations";
import cases from "../../cases/quoted.json";

type Case = Partial<(typeof cases.dividends)[number]>;
type Dated = [string, number];

const MEDIAN = contract.levels.indexOf(0.5);
const HEADERS = {
  both: "Close,Adj Close",
  listed: "Close,Dividends",
  closes: "Close",
  adjusted: "Adj Close",
};

async function pricesOf(each: Case) {
  const { since = "2021-12-01", until = "2024-03-08", symbol = "DEMO", decimals = 6 } = each;
  const form = (each.form ?? "both") as keyof typeof HEADERS;
  const paid = [
    ...(each.paid === "quarterly" ? cases.quarterly : (each.paid ?? [])),
    ...(each.also ?? []),
  ] as Dated[];
  const [splitOn, ratio] = (each.split ?? [since, 1]) as Dated;
  const lines: string[] = [];
  for (let day = dayNumber(until), factor = 1; day >= dayNumber(since); day--) {
    if (weekday(day) > 4) continue;
    const [date, price] = [isoDate(day), 100 + Math.sin(lines.length)];
    const cash = paid.reduce((sum, [on, amount]) => sum + (on === date ? amount : 0), 0);
    const [close, adjusted] = [date < splitOn ? price : price / ratio, (price * factor) / ratio];
    const cells = {
      both: [close, adjusted],
      listed: [adjusted, cash],
      closes: [close],
      adjusted: [adjusted],
    };
    lines.push([date, ...cells[form].map((cell) => cell.toFixed(decimals))].join());
    factor *= 1 - cash / (100 + Math.sin(lines.length));
  }
  const file = new File([[`Date,${HEADERS[form]}`, ...lines].join("\n")], `${symbol}.csv`);
  return (await readFiles([file])).prices(symbol);
}

/** A forecast with no drift, from each day's volatility in percent. */
function normal(percents: number[], multipliers?: number[], origin = 0): ModelOutputs {
  let variance = 0;
  const values = percents.flatMap((percent) => {
    variance += (percent / 100) ** 2;
    return contract.normalScores.map((score) => score * Math.sqrt(variance));
  });
  const horizons = percents.map((_, day) => day + 1);
  return {
    output: "quantiles",
    horizons,
    origins: [origin],
    values: Float64Array.from(values),
    multipliers: multipliers && Float64Array.from(multipliers),
  };
}

const within = (share: number, value: number) =>
  expect.toSatisfy((found: number) => Math.abs(found - value) <= share * value + 1e-9);

test("closes that `clean` copied to the adjusted ones still say nothing of dividends", async () => {
  const { days, close } = await pricesOf({ form: "closes" });
  const rows = Array.from(days, (day, row) => `${isoDate(day)},${close[row]},${close[row]},0`);
  const file = new File([["date,close,adj_close,dividends_known", ...rows].join("\n")], "DEMO.csv");
  expect((await readFiles([file])).prices("DEMO").security.dividends).toBeNull();
});

test.each(cases.dividends)("$name", async (each) => {
  // The site looks back without reading the file again, so the later rows are still there.
  const prices = await pricesOf(each);
  const origin = prices.days.findLastIndex((day) => isoDate(day) <= (each.asOf ?? "9999"));
  const forecast = { ...normal(new Array(252).fill(1), undefined, origin), prices };
  const { dividends, start, quantiles, totalReturns } = quoted(forecast, 252, each);
  const { basis, year, off = year, next } = each.expect;

  expect(dividends.basis).toBe(basis);
  expect(dividends.yearlyYield * start).toEqual(within(0.02, year));
  expect(dividends.coming.map(({ date }) => date).slice(0, next.length || undefined)).toEqual(next);
  expect(-quantiles[251][MEDIAN] * start).toEqual(within(0.04, off));
  expect(totalReturns[251][MEDIAN]).toBe(0);
  expect(quotedAt(forecast, 100, each)).toEqual(quantiles[99]);
});

test.each(cases.touches.cases)("touches and losses follow a dividend of $dividend on $on", (each) => {
  const dividends = Array.from({ length: each.days }, (_, i) =>
    each.on.includes(i + 1) ? each.dividend : 0,
  );
  let paid = 0;
  const quantiles = dividends.map((amount, i) => {
    paid += amount;
    return contract.normalScores.map((score) => 0.0126 * Math.sqrt(i + 1) * score - paid / 100);
  });
  const daily = {
    close: 100,
    closesOnly: true,
    quantiles,
    slippages: dividends.map(() => 0.68 * 0.0126),
    dividends,
  };
  const first = firstTouch(daily, 96, 104, each.days);
  [96, 104].forEach((price, i) =>
    expect(Math.abs(touchOdds(daily, price, each.days) - each.touched[i])).toBeLessThan(0.03),
  );
  expect(Math.abs(first.stop - each.stopFirst)).toBeLessThan(0.03);
  expect(Math.abs(100 - first.fill - first.dividends - each.loss)).toBeLessThan(0.35);
});

test.each(cases.spot)("$name", ({ before, after, surges, move, expect: expected }) => {
  const { values } = afterMove(normal(before, surges?.[0]), normal(after, surges?.[1]), move);
  expect([...values]).toEqual([...normal(expected).values].map((value) => expect.closeTo(value, 5)));
});

test("a join with closes alone keeps the dividends, and a few adjusted rows don't show that there were none", async () => {
  const dividendsOf = async (long: Case, short: Case) =>
    joinPrices(await pricesOf(long), await pricesOf({ ...short, since: "2024-02-20" })).prices.security
      .dividends;

  expect(await dividendsOf({ paid: "quarterly" }, { form: "closes" })).toHaveLength(cases.quarterly.length);
  expect(await dividendsOf({ form: "closes" }, {})).toBeNull();
});

test.each(["both", "listed", "closes"])(
  "prices that an earlier release stored get their dividends: %s",
  async (form) => {
    const { security, ...columns } = await pricesOf({ paid: "quarterly", form } as Case);
    const { value } = upgraded(
      { table: "prices", value: { ...columns, name: "", currency: "", calendar: "" } },
      1,
    );

    expect(security.dividends?.length).toBe(form === "closes" ? undefined : cases.quarterly.length);
    expect(value).toMatchObject({ security: { dividends: security.dividends } });
  },
);
