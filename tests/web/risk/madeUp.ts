import { readFileSync } from "node:fs";
import contract from "@spec/contract.json";
import { randomLcg, randomNormal } from "d3-random";
import type { Asset } from "../../../web/src/risk/assets";
import { unpackPrices } from "../../../web/src/store/pack";

export const MONDAY = 18_001;

export const weekdays = (count: number, skipped = 0, first = MONDAY) =>
  Int32Array.from({ length: count }, (_, i) => first + i + skipped + 2 * Math.floor((i + skipped) / 5));

export const noise = (seed: number, length = 300) =>
  Array.from({ length }, randomNormal.source(randomLcg(seed))());

/** Series that share `correlation` of their variance. */
export const together = (count: number, correlation: number, length = 300) =>
  Array.from({ length: count }, (_, i) => {
    const market = noise(1000, length);
    return noise(i + 1, length).map(
      (own, day) => Math.sqrt(correlation) * market[day] + Math.sqrt(1 - correlation) * own,
    );
  });

/** Prices that move 1% for each shock, with a random walk's forecast for 1 and 20 days. */
export function asset(shocks: number[], more: Partial<Asset> = {}, volatility = 0.01): Asset {
  let level = 0;
  const horizons = [1, 20];
  const quantiles = horizons.flatMap((day) =>
    contract.normalScores.map((score) => volatility * Math.sqrt(day) * score),
  );
  return {
    security: { exchange: "XNYS" },
    days: weekdays(shocks.length),
    adjClose: Float64Array.from(shocks, (shock) => 100 * Math.exp((level += 0.01 * shock))),
    forecast: { output: "quantiles", origins: [0], horizons, values: Float64Array.from(quantiles) },
    ...more,
  };
}

export const positionsOf = (...values: number[]) =>
  values.map((value, priceAsset) => ({ value, priceAsset }));

export const shipped = (path: string) =>
  asset([], unpackPrices(Uint8Array.from(readFileSync(`web/public/${path}.bin`)).buffer)[0]);
