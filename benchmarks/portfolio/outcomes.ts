/** Puts the cases of portfolio_coverage.py through the site's own maths. */
import contract from "@spec/contract.json";
import { currencyAsset } from "../../web/src/risk/exchangeRates";
import { closeOn, commonDays, type PriceSeries } from "../../web/src/risk/series";
import type { Asset, Position } from "../../web/src/risk/assets";
import { drawsOf, SETTINGS, type Settings } from "../../web/src/risk/copula";
import { changeAt, riskAt } from "../../web/src/risk/losses";
import { dailyVolatility } from "../../web/src/risk/market";
import { chancesOf, projectionOf } from "../../web/src/risk/projection";
import { mean, sum } from "../../web/src/support/matrices";
import { type Histories, typed } from "./histories";
import { countBelow } from "../../web/src/support/sorted";

interface Case {
  day: number;
  /** The series of the holdings' currency in the total's, if those differ. */
  currency: string | null;
  held: { symbol: string; value: number; quantiles: number[] }[];
}

interface Input {
  histories: Histories;
  cases: Case[];
  /** The days that are scored, and those that each holding's quantiles are for. */
  horizons: number[];
  forecastDays: number[];
  /** Each is scored, laid over the site's own. */
  settings: Partial<Settings>[];
  /** A fall, as a share of the gross, whose odds on the way to the last horizon are scored. */
  fall: number;
}

const HISTORICAL_DAYS = 500;

const pinball = (change: number, quantileAt: (level: number) => number): number =>
  mean(contract.levels.map((level) => (level - Number(change < quantileAt(level))) * (change - quantileAt(level))));

function quantileOf(sorted: Float64Array, level: number): number {
  const place = level * (sorted.length - 1);
  const row = Math.floor(place);
  return sorted[row] + (place - row) * (sorted[row + 1] - sorted[row]);
}

function outcomesOf({ day, currency, held }: Case, all: Record<string, PriceSeries>, input: Input, tried: Settings[]) {
  const assets: Asset[] = held.map(({ symbol, quantiles }) => ({
    ...all[symbol],
    forecast: { output: "quantiles", origins: [0], horizons: input.forecastDays, values: Float32Array.from(quantiles) },
  }));
  const days = commonDays(assets);
  if (currency) assets.push(currencyAsset(all[currency], dailyVolatility(all[currency], day)));
  const positions = held.map(({ value }, i): Position => ({ value, priceAsset: i, rateAsset: currency ? held.length : undefined }));

  const now = countBelow(days, day);
  const near = days.subarray(Math.max(now - HISTORICAL_DAYS, 0), now + Math.max(...input.horizons) + 1);
  const origin = countBelow(near, day);
  const closes = held.map((_, i) =>
    Float64Array.from(near, (one) => closeOn(assets[i], one) * (currency ? closeOn(all[currency], one, Infinity) : 1)),
  );
  const changeOver = (from: number, to: number) =>
    sum(held.map(({ value }, i) => value * (closes[i][to] / closes[i][from] - 1)));
  /** Today's holdings, put through each stretch of `span` days in the last 500. */
  const past = (span: number) => new Float64Array(origin - span + 1).map((_, from) => changeOver(from, from + span)).sort();
  const daily = past(1);
  const real = input.horizons.map((horizon) => {
    const [change, stretches] = [changeOver(origin, origin + horizon), past(horizon)];
    const historical = pinball(change, (level) => quantileOf(stretches, level));
    const scaled = pinball(change, (level) => Math.sqrt(horizon) * quantileOf(daily, level));
    return { horizon, change, historical, scaled, historical_past_99: change < quantileOf(stretches, 0.01) };
  });

  return tried.flatMap((settings, setting) => {
    const simulation = { assets, draws: drawsOf(assets, day, settings) };
    return real.map((outcome, at) => {
      const { horizon, change } = outcome;
      const projection = at === real.length - 1 ? projectionOf(simulation, positions, horizon) : undefined;
      const risk = projection?.risk ?? riskAt(simulation, positions, horizon);
      const lowest = Math.min(...Array.from({ length: horizon }, (_, row) => changeOver(origin, origin + row + 1)));
      return {
        ...outcome,
        setting,
        chance: countBelow(risk.changes, change) / risk.changes.length,
        pinball: pinball(change, (level) => changeAt(risk, level)),
        over_shortfall: -change / risk.tails[0].shortfall,
        ...(projection && { on_the_way: chancesOf(projection, "down", input.fall).onTheWay, fell: lowest < -input.fall }),
      };
    });
  });
}

export default function outcomes(input: Input) {
  const all = typed(input.histories);
  const tried = input.settings.map((changes) => ({ ...SETTINGS, ...changes }));
  return input.cases.flatMap((one, index) =>
    outcomesOf(one, all, input, tried).map((outcome) => ({ case: index, ...outcome })),
  );
}
