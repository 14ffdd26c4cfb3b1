/** Chains that QuantLib priced. Python runs the same cases, in tests/python/api/test_chains.py. */
import contract from "@spec/contract.json";
import { expect, test } from "vitest";
import { isQuoted, parseLegs } from "../../../web/src/forecasts/answers/legs";
import { strategyValuerOf } from "../../../web/src/forecasts/answers/strategy";
import { valueExpiry } from "../../../web/src/forecasts/chains/expiry";
import { requoted } from "../../../web/src/forecasts/chains/legs";
import { matchChain } from "../../../web/src/forecasts/chains/matching";
import { quoted } from "../../../web/src/forecasts/quoted";
import { fromSpot } from "../../../web/src/forecasts/spot";
import { dayNumber } from "../../../web/src/prices/calendars";
import { readChains } from "../../../web/src/prices/read/chains";
import cases from "../../cases/chains.json";
import { pricesOf, walk } from "./madeUp";

interface Case {
  name: string;
  security: string;
  typed: { interest?: number; dividend_yield?: number; until?: string };
  lines: string[];
  refused?: string;
  spot?: number;
  forward?: number | null;
  volatility?: number;
  judged?: Record<string, string | undefined>;
  position?: { legs: string[]; cost: number; fairValue: number };
}

const read = (lines: string[]) => readChains(new File([lines.join("\n")], "chain.csv"));

async function valued({ security, lines, typed }: Case) {
  const [prices, chains] = [pricesOf(security), await read(lines)];
  const { chain, spot, expiries } = matchChain(chains, prices, {
    expiry: typed.until ? dayNumber(typed.until) : undefined,
  });
  const made = await (spot ? fromSpot(walk, prices, spot) : walk(prices));
  const forecast = quoted(made, contract.year, { spot, dividendYield: typed.dividend_yield });
  return {
    forecast,
    chain,
    horizon: expiries[0].horizon,
    ...valueExpiry(forecast, chain, expiries[0], typed),
  };
}

test.each<Case>(cases)("$name", async (each) => {
  if (each.refused) return expect(valued(each)).rejects.toThrow(each.refused);
  const { forecast, chain, horizon, assumed, forward, contracts } = await valued(each);
  const { start } = forecast;
  expect(Math.abs(start - (each.spot ?? 100))).toBeLessThan(0.1);
  if (each.forward !== undefined) expect(forward ?? 0).toBeCloseTo(each.forward ?? 0, 1);
  for (const { kind, strike, bid, impliedVolatility } of each.volatility ? contracts : []) {
    if (bid >= 0.1 && strike > start === (kind === "call"))
      expect(Math.abs(impliedVolatility - (each.volatility ?? 0))).toBeLessThan(0.003);
  }
  const judged = contracts.map(({ kind, strike, verdict, doubt }) => [`${kind} ${strike}`, verdict ?? doubt]);
  expect(Object.fromEntries(judged)).toMatchObject(each.judged ?? {});
  if (!each.position) return;
  const legs = parseLegs(each.position.legs, start).map((leg) =>
    isQuoted(leg) ? leg : requoted(leg, contracts),
  );
  const { cost, fairValue } = strategyValuerOf(forecast, horizon, assumed)(legs, chain.multiplier ?? 100);
  expect(cost).toBeCloseTo(each.position.cost, 2);
  expect(fairValue).toBeCloseTo(each.position.fairValue, 2);
});

test("an expiry that has passed, or is over a year off, is kept and marked", async () => {
  const rows = ["2024-03-08", "2024-03-15", "2026-01-16"].map((expiry) => `${expiry},put,100,1,1.1`);
  const chains = await read(["Expiry,Type,Strike,Bid,Ask", ...rows]);
  expect(matchChain(chains, pricesOf("plain")).expiries.map(({ horizon }) => horizon)).toEqual([
    0,
    5,
    Infinity,
  ]);
});
