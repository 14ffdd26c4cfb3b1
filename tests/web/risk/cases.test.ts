/** The cases that tests/python/risk/test_cases.py also runs, on the site's sample prices. */
import contract from "@spec/contract.json";
import { expect, test } from "vitest";
import { dayNumber, isoDate } from "../../../web/src/prices/calendars";
import type { Asset } from "../../../web/src/risk/assets";
import { drawsOf } from "../../../web/src/risk/copula";
import { figuresOf } from "../../../web/src/risk/figures";
import { areDifferent } from "../../../web/src/risk/identity";
import { changeAt } from "../../../web/src/risk/losses";
import { pastOf } from "../../../web/src/risk/past";
import cases from "../../cases/risk.json";
import { visit } from "../store/device";
import { shipped } from "./madeUp";

interface Given {
  sample: string;
  volatility: number;
  exchange: string;
  first?: string;
  gap?: string[];
  isCurrency?: boolean;
}

function assetOf({ sample, volatility, exchange, first = "", gap = ["", ""], isCurrency }: Given): Asset {
  const { days, adjClose } = shipped(`samples/${sample}`);
  const kept = Array.from(days, isoDate).map((date) => date >= first && (date < gap[0] || date > gap[1]));
  const values = Float64Array.from(contract.normalScores, (score) => volatility * score);
  return {
    security: { exchange },
    days: days.filter((_, row) => kept[row]),
    adjClose: adjClose.filter((_, row) => kept[row]),
    forecast: { output: "quantiles", origins: [0], horizons: [1], values },
    isCurrency,
  };
}

test.each(cases.figures)("both languages give these figures: $name", (given) => {
  const assets = given.assets.map(assetOf);
  const [draws, past] = [drawsOf(assets, dayNumber(given.origin)), pastOf(assets, shipped("market/sp500"))];
  const { risk, crashes } = figuresOf({ assets, draws, past }, given.positions, given.horizon);
  const { worstStretch, ...expected } = given.expected;
  const figures = {
    range: [0.1, 0.9].map((chance) => changeAt(risk, chance)),
    tails: risk.tails.flatMap(({ valueAtRisk, shortfall }) => [valueAtRisk, shortfall]),
    parts: risk.parts,
    crashes: crashes.map(({ change }) => change),
  };
  const near = (values: number[]) => values.map((value) => expect.closeTo(value, 1));
  expect(figures).toEqual(
    Object.fromEntries(Object.entries(expected).map(([name, own]) => [name, near(own)])),
  );
  expect([crashes[3].start, crashes[3].end].map(isoDate)).toEqual(worstStretch);
});

test.each(cases.namesakes)("both languages tell namesakes apart alike: $name", (given) => {
  const [one, other] = given.securities.map((facts) => ({ symbol: given.symbol, ...facts }));
  expect([areDifferent(one, other), areDifferent(other, one)]).toEqual([
    given.areDifferent,
    given.areDifferent,
  ]);
});

test.each(cases.lots)("both languages add up and order lots alike: $name", async ({ lots, held }) => {
  const site = await visit();
  const given = lots as [symbol: string, quantity: number, currency: string][];
  await site.changeHoldings(
    "Added",
    given.map(([symbol, quantity, currency]) => ({ symbol, quantity, currency })),
  );
  expect(site.holdings.value?.map(({ symbol, quantity }) => [symbol, quantity])).toEqual(held);
});
