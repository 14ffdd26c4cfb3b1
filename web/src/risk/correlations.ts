/** How assets have moved together: each one's loading on their shared move, and what is left between pairs. */
import { copula, correlations as RULES } from "@spec/risk.json";
import { yearOf } from "../forecasts/horizons";
import { choleskyRoot, dot, sum } from "../support/matrices";
import { countBelow } from "../support/sorted";
import { closeOn, commonDays, FEWEST_COMMON_DAYS, OLDEST_PRICE_DAYS, type PriceSeries } from "./series";

const NEGLIGIBLE = 1e-9;

type Asset = PriceSeries & { isCurrency?: boolean };

export interface Moves {
  /** The days that they come from, and how many of those each return covers. */
  days: Int32Array;
  span: number;
  /** Each asset's log returns. NaN where it has none. */
  returns: number[][];
}

export interface Correlations {
  /** Each asset's correlation with the securities' average move. */
  loadings: number[];
  /** The Cholesky root of the correlations that remain once that move is taken out. */
  root: number[][];
}

const daysBetween = ({ days }: Asset, after: number, last: number): Int32Array =>
  days.subarray(countBelow(days, after + 1), countBelow(days, last + 1));

/** Whether two assets share an exchange. Where it is unknown, trading on no other `days` stands for it. */
function tradesWith(asset: Asset, other: Asset, days: Int32Array): boolean {
  if (asset.security.exchange && other.security.exchange)
    return asset.security.exchange === other.security.exchange;
  const own = daysBetween(asset, days[0] - 1, days[days.length - 1]);
  return own.filter((day) => days[countBelow(days, day)] !== day).length <= RULES.strayDays * own.length;
}

/**
 * The log returns on the busiest security's last days. Exchanges close at different hours, so one day's news
 * lands on different dates. A week holds it all.
 */
export function movesOf(assets: Asset[], origin: number): Moves {
  const priced = assets.filter(({ days }) => days.length);
  if (!priced.length) return { days: new Int32Array(), span: 1, returns: assets.map(() => []) };
  const securities = priced.filter(({ isCurrency }) => !isCurrency);
  const leaders = securities.length ? securities : priced;
  const year = Math.min(...leaders.map(yearOf));
  const recent = (asset: Asset) => daysBetween(asset, origin - RULES.windowCalendarDays, origin).length;
  const busiest = leaders
    .filter((asset) => yearOf(asset) === year)
    .reduce((best, next) => (recent(next) > recent(best) ? next : best));
  const days = daysBetween(busiest, -Infinity, origin).slice(-RULES.window);
  const isOneExchange = priced.every((asset) => tradesWith(asset, busiest, days));
  const [span, oldest] = isOneExchange ? [1, 0] : [RULES.spanAcrossExchanges, OLDEST_PRICE_DAYS];
  const returns = assets.map((asset) => {
    const closes = Array.from(days, (day) => closeOn(asset, day, oldest));
    return closes.slice(span).map((close, row) => Math.log(close / closes[row]));
  });
  return { days, span, returns };
}

/** Divide each return by the volatility before it, and cap it, so that no one day sets a correlation. */
function standardised(returns: number[]): number[] {
  const sizes = Float64Array.from(returns.filter(Boolean), Math.abs).sort();
  const kept = 0.5 ** (1 / RULES.volatilityHalfLife);
  let volatility = RULES.volatilityOverMedian * (sizes[sizes.length >> 1] ?? Infinity);
  return returns.map((move) => {
    if (Number.isNaN(move)) return 0;
    const score = Math.max(Math.min(move / volatility, RULES.largestScore), -RULES.largestScore);
    volatility *= Math.sqrt(kept + (1 - kept) * score ** 2);
    return score;
  });
}

function unitLength(values: number[]): number[] {
  const length = Math.sqrt(dot(values, values));
  return values.map((value) => (length > NEGLIGIBLE ? value / length : 0));
}

/** Each day's sum over the rows at these places. */
const sumOfRows = (rows: number[][], places: number[]): number[] =>
  rows[0].map((_, day) => places.reduce((total, place) => total + rows[place][day], 0));

/**
 * Extend each asset over the days that it lacks, so that being young doesn't lower its correlations. It follows
 * an older asset that it tracks, or else the older securities' average, as closely as on its own days. An average
 * that it is part of would tie it to the others, however it moved. Rows get a length of 1.
 */
function completed(scores: number[][], known: number[][], securities: number[]): number[][] {
  const counts = known.map(sum);
  const moves = scores.map(unitLength);
  for (const i of [...counts.keys()].sort((a, b) => counts[b] - counts[a])) {
    if (counts[i] === known[i].length) continue;
    const isOlder = (j: number) => counts[j] > counts[i];
    const onItsDays = (row: number[]) => unitLength(row.map((value, day) => value * known[i][day]));
    const closeness = scores.map((row, j) => (isOlder(j) ? Math.abs(dot(moves[i], onItsDays(row))) : 0));
    const nearest = closeness.indexOf(Math.max(...closeness));
    const guides = closeness[nearest] > RULES.tracking ? [nearest] : securities.filter(isOlder);
    const [own, whole] = [onItsDays(sumOfRows(scores, guides)), unitLength(sumOfRows(moves, guides))];
    const tie = dot(moves[i], own);
    moves[i] = unitLength(moves[i].map((value, day) => value + tie * (whole[day] - own[day])));
  }
  return moves;
}

/**
 * The root of the residuals' correlations, shrunk by giving each asset some noise of its own. More assets on fewer
 * days show more by chance, and get more noise. An asset that another tracks gets almost none, since noise would
 * give a hedge between the two a risk that it doesn't have.
 */
function shrunkRoot(residuals: number[][], assets: Asset[], days: number): number[][] {
  const directions = residuals.map(unitLength);
  const pairs = directions.map((one, i) => directions.slice(0, i).map((other) => dot(one, other)));
  const noise = pairs.map((own, i) => {
    const closest = Math.max(0, ...[...own, ...pairs.slice(i + 1).map((later) => later[i])].map(Math.abs));
    return RULES.shrinkage * Math.sqrt(pairs.length / days) * (1 - closest) ** 2;
  });
  // The securities' residuals cancel in their average. So must the noise, or it would add to the total risk.
  const sizes = residuals.map((own, i) => (assets[i].isCurrency ? 0 : Math.sqrt(dot(own, own))));
  const inAll = Math.sqrt(sum(sizes.map((size, i) => noise[i] * size ** 2)) + NEGLIGIBLE);
  const inAverage = sizes.map((size, i) => (noise[i] * size) / inAll);
  const scales = noise.map((own, i) => 1 / Math.sqrt(1 + NEGLIGIBLE + own - inAverage[i] ** 2));
  return choleskyRoot(pairs.length, (i, j) =>
    i === j ? 1 : (pairs[i][j] - inAverage[i] * inAverage[j]) * scales[i] * scales[j],
  );
}

/** A day counts half as much as one that is `halfLife` days later. */
export function correlationsOf(assets: Asset[], { returns, span }: Moves, halfLife: number): Correlations {
  const weights = returns[0].map((_, day, { length }) => 0.5 ** ((length - 1 - day) / halfLife));
  const known = returns.map((own) => own.map((move) => Number(!Number.isNaN(move))));
  const scores = returns.map((own) => standardised(own).map((score, day) => score * Math.sqrt(weights[day])));
  const securities = [...assets.keys()].filter((i) => !assets[i].isCurrency);
  const moves = completed(scores, known, securities);
  const sizes = scores.map((own) => Math.sqrt(dot(own, own)));
  const resized = moves.map((own, i) => own.map((value) => value * sizes[i]));
  const shared = unitLength(sumOfRows(resized, securities));
  const loadings = moves.map((own) => dot(own, shared));
  const residuals = moves.map((own, i) => own.map((value, day) => value - loadings[i] * shared[day]));
  const days = sum(weights) ** 2 / dot(weights, weights) || 1;
  return { loadings, root: shrunkRoot(residuals, assets, days * (span > 1 ? RULES.worthOfOverlapping : 1)) };
}

/** The correlation of two securities, up to the last day that they share. NaN if they share too few. */
export function correlationOf(...pair: [PriceSeries, PriceSeries]): number {
  const days = commonDays(pair);
  if (days.length < FEWEST_COMMON_DAYS) return NaN;
  const { loadings, root } = correlationsOf(pair, movesOf(pair, days[days.length - 1]), copula.halfLife);
  const [one, other] = loadings;
  return one * other + Math.sqrt(Math.max((1 - one ** 2) * (1 - other ** 2), 0)) * root[1][0];
}
