/** The market that stands in for a holding on days when it had no prices, and how far each holding follows it. */
import contract from "@spec/contract.json";
import { market as RULES } from "@spec/risk.json";
import { dot, scaleOf } from "../support/matrices";
import { countBelow } from "../support/sorted";
import { closeOn, type PriceSeries } from "./series";

export const MARKET_NAME = RULES.name;
/** The index, and the largest funds that track it. */
export const MARKET_SYMBOL = new RegExp(RULES.symbols, "i");
const WEEK = 7;

/** The market's history, carried on by a later one of the same market. */
export function carriedOn(market: PriceSeries, later: PriceSeries): PriceSeries {
  const end = market.days[market.days.length - 1];
  const [from, scale] = [countBelow(later.days, end + 1), closeOn(market, end) / closeOn(later, end)];
  if (Number.isNaN(scale)) return market;
  return {
    security: market.security,
    days: Int32Array.from([...market.days, ...later.days.subarray(from)]),
    adjClose: Float64Array.from([
      ...market.adjClose,
      ...later.adjClose.slice(from).map((close) => close * scale),
    ]),
  };
}

/** The standard deviation of a day's log return, over the last year of rows up to `origin`. */
export function dailyVolatility({ days, adjClose }: PriceSeries, origin = Infinity): number {
  const closes = adjClose.subarray(0, countBelow(days, origin + 1)).subarray(-contract.year);
  const returns = closes.slice(1).map((close, row) => Math.log(close / closes[row]));
  return Math.sqrt(dot(returns, returns) / returns.length);
}

/** Both histories' returns in the last weeks that they share. Weeks, since exchanges close at different hours. */
function weeksOf(histories: PriceSeries[]): number[][] {
  const weeks: number[][] = [];
  const first = Math.max(...histories.map(({ days }) => days[0]));
  let day = Math.min(...histories.map(({ days }) => days[days.length - 1]));
  for (; day - WEEK >= first && weeks.length < RULES.mostWeeks; day -= WEEK) {
    const returns = histories.map((one) => Math.log(closeOn(one, day) / closeOn(one, day - WEEK)));
    if (returns.every(Number.isFinite)) weeks.push(returns);
  }
  return histories.map((_, i) => weeks.map((returns) => returns[i]));
}

/** How many times the market's log return a holding's is taken to be, in a fall. */
export function sensitivityOf(holding: PriceSeries, market: PriceSeries): number {
  // In a fall, some of what the market doesn't explain of a holding's variance moves with it too.
  const inAFall = (correlation: number) => correlation + RULES.riseInAFall * (1 - correlation ** 2);
  const [own, markets] = weeksOf([holding, market]).map((returns) => {
    const { mean } = scaleOf(returns);
    return returns.map((value) => value - mean);
  });
  if (own.length < RULES.fewestWeeks)
    return (
      (inAFall(RULES.usualCorrelation) * dailyVolatility(holding) * Math.sqrt(contract.year)) /
      RULES.usualYearlyVolatility
    );
  const [ownSize, marketSize] = [own, markets].map((returns) => Math.sqrt(dot(returns, returns)));
  return ownSize && (inAFall(dot(own, markets) / (ownSize * marketSize)) * ownSize) / marketSize;
}
