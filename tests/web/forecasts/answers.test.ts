/**
 * From what is typed to the answer. The commands run the same cases, in
 * tests/python/api/test_answer_cases.py.
 */
import contract from "@spec/contract.json";
import { expect, test } from "vitest";
import type { PercentName } from "../../../web/src/forecasts/answers/amounts";
import { assumptionsFor, type Exercise } from "../../../web/src/forecasts/answers/assumptions";
import { legAsText, parseLegs } from "../../../web/src/forecasts/answers/legs";
import { strategyValuerOf } from "../../../web/src/forecasts/answers/strategy";
import { answerTrade, stopWithChance, tradeProblem } from "../../../web/src/forecasts/answers/trade";
import { usualKind, valuerOf } from "../../../web/src/forecasts/answers/valuation";
import { quoted, quotedDailyQuantiles } from "../../../web/src/forecasts/quoted";
import { fromSpot } from "../../../web/src/forecasts/spot";
import { touchOdds } from "../../../web/src/forecasts/touches";
import { typedAmount, typedPercent, typedPrice } from "../../../web/src/ui/typedNumber";
import cases from "../../cases/answers.json";
import strategies from "../../cases/strategies.json";
import { pricesOf, walk } from "./madeUp";

interface Case {
  name: string;
  security: string;
  horizon: number;
  typed: Record<string, string | undefined>;
  answer?: Record<string, unknown>;
  refused?: string;
}

/** The boxes of a case. One that is refused throws its name. */
function boxesOf({ typed }: Case) {
  function read(name: string, reader: (text: string) => number | string): number | undefined {
    const value = typed[name] === undefined ? undefined : reader(typed[name]);
    if (typeof value === "string" || Number.isNaN(value)) throw new Error(name);
    return value;
  }
  return {
    amount: (name: string) => read(name, (text) => typedAmount(text, 100)),
    price: (name: string, start: number) => read(name, (text) => typedPrice(text, start)) ?? NaN,
    share(name: PercentName) {
      const percent = read(name, (text) => typedPercent(name, text));
      return percent && percent / 100;
    },
  };
}

async function forecastOf(each: Case) {
  const [prices, { amount, share }] = [pricesOf(each.security), boxesOf(each)];
  const spot = amount("spot");
  const made = await (spot ? fromSpot(walk, prices, spot) : walk(prices));
  return quoted(made, contract.year, { spot, dividendYield: share("dividend_yield") });
}

async function odds(each: Case) {
  const [forecast, { amount, price, share }, { horizon, typed }] = [
    await forecastOf(each),
    boxesOf(each),
    each,
  ];
  const [strike, premium] = [price("price", forecast.start), amount("premium")];
  const exercise = typed.exercise as Exercise | undefined;
  const assumed = assumptionsFor(forecast, horizon, { interest: share("interest"), exercise });
  const kind = (typed.kind as "call" | "put" | undefined) ?? usualKind(strike, forecast.start);
  const quote = premium ? { premium } : { volatility: share("iv") ?? NaN };
  const valuation = valuerOf(forecast, horizon, assumed)(kind, strike, quote);
  if (valuation.doubt === "impossible") throw new Error("premium");
  return {
    ...valuation,
    kind,
    verdict: valuation.verdict ?? "",
    pTouch: touchOdds(quotedDailyQuantiles(forecast), strike, horizon),
    exercise: assumed.american ? "american" : "european",
    interest: assumed.interest.rate,
    dividendYield: assumed.dividendYield ?? NaN,
  };
}

async function trade(each: Case) {
  const [forecast, { amount, price, share }] = [await forecastOf(each), boxesOf(each)];
  const [daily, entry] = [quotedDailyQuantiles(forecast), price("entry", forecast.start) || undefined];
  const [from, oneIn] = [entry ?? forecast.start, Number(each.typed.stop?.split("1-in-")[1])];
  const target = price("target", from);
  const stop = oneIn
    ? stopWithChance(daily, each.horizon, { entry, stop: from ** 2 / target, target }, 1 / oneIn)
    : price("stop", from);
  const order = { entry, stop, target, account: amount("account"), risk: share("risk") };
  if (tradeProblem(forecast.start, order)) throw new Error("stop");
  const plan = answerTrade(forecast.prices, daily, each.horizon, order);
  return {
    ...plan,
    stop,
    target,
    pEntry: plan.entered,
    pNeither: plan.neither,
    pStopFirst: plan.stopFirst,
    pTargetFirst: plan.targetFirst,
    accountCurrency: plan.currency,
  };
}

async function strategy(each: Case, texts: string[]) {
  const [forecast, { amount, share }] = [await forecastOf(each), boxesOf(each)];
  const exercise = each.typed.exercise as Exercise | undefined;
  const assumed = assumptionsFor(forecast, each.horizon, { interest: share("interest"), exercise });
  // Through the text that the address holds, as after a reload.
  const legs = parseLegs(parseLegs(texts, forecast.start).map(legAsText), forecast.start);
  const valued = strategyValuerOf(forecast, each.horizon, assumed)(legs, amount("multiplier") ?? 100);
  const spaced = (prices: number[]) => prices.map((price) => Number(price.toPrecision(10))).join(" ");
  return {
    ...valued,
    breakevens: spaced(valued.breakevens),
    shortStrikes: spaced(legs.filter(({ quantity }) => quantity < 0).map(({ strike }) => strike)),
    exDividend: valued.assignment?.date ?? "",
    accountCurrency: valued.currency,
  };
}

const inCamelCase = (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const near = (value: unknown): unknown =>
  typeof value === "number" ? expect.closeTo(value, 4) : value === "inf" ? Infinity : (value ?? NaN);

test.each([
  ...cases.odds.map((each: Case) => ({ ...each, ask: odds })),
  ...cases.trade.map((each: Case) => ({ ...each, ask: trade })),
  ...strategies.map(({ typed: { leg, ...typed }, ...each }) => ({
    ...({ ...each, typed } as Case),
    ask: (asked: Case) => strategy(asked, leg),
  })),
])("the cases shared with Python hold: $name", async ({ ask, answer = {}, ...each }) => {
  if (each.refused) return expect(ask(each)).rejects.toThrow(each.refused);
  const expected = Object.entries(answer).map(([name, value]) => [inCamelCase(name), near(value)]);
  expect(await ask(each)).toMatchObject(Object.fromEntries(expected));
});
