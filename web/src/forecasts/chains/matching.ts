/**
 * Check that a chain belongs with some prices, and group it by expiry. The twin of
 * forecasts/chains/matching.py.
 */
import spec from "@spec/chains.json";
import { yearOfEveryDay } from "@spec/contract.json";
import { isoDate } from "../../prices/calendars";
import { type Chain, chainMessage, type Contract } from "../../prices/chain";
import { expectedDividends } from "../../prices/dividends";
import { someOf } from "../../prices/messages";
import { ReadError } from "../../prices/options";
import type { Prices } from "../../prices/prices";
import { count, groupBy, leastBy } from "../../support/lists";
import { median } from "../../support/sorted";
import { interestFor } from "../answers/interest";
import { horizonUntil, sessionsAfter, yearOf } from "../horizons";
import { yearsBetween } from "../options";
import { pairsNearMoney, premiumOf } from "./quotes";

export interface Expiry {
  day: number;
  /** In trading days from the last close. It is 0 once expired, and Infinity past a year. */
  horizon: number;
  /** By strike, each call before its put. */
  contracts: Contract[];
}

export interface MatchedChain {
  chain: Chain;
  /** The price to forecast from, where that is not the last close. */
  spot?: number;
  /** Earliest first. */
  expiries: Expiry[];
}

/** What the user says. `expiry` is for contracts that have none. */
interface Typed {
  spot?: number;
  expiry?: number;
}

const SYMBOLS_NAMED = 5;
/** Prices this close, as a share, differ only by a 32-bit rounding. */
const SAME_PRICE = 1e-6;

/** Choose the chain that belongs with the prices' last close. It refuses one of another security or week. */
export function matchChain(chains: Chain[], prices: Prices, typed: Typed = {}): MatchedChain {
  const last = prices.days.length - 1;
  const [origin, close] = [prices.days[last], prices.close[last]];
  const start = typed.spot ?? close;
  const named = ofSecurity(chains, prices);
  const daysApart = ({ day = origin }: Chain) => Math.abs(day - origin);
  const facts = { name: chains[0].name, symbol: prices.symbol };
  const nearest = leastBy(named, daysApart);
  if (daysApart(nearest) > spec.mostDaysApart) {
    const day = nearest.day ?? origin;
    const dates = { day: isoDate(day), origin: isoDate(origin) };
    throw new ReadError(chainMessage(day > origin ? "laterChain" : "earlierChain", { ...facts, ...dates }));
  }
  if (yearOf(prices) === yearOfEveryDay && named.some((chain) => isInCoins(chain.contracts, start)))
    throw new ReadError(chainMessage("inCoins", { ...facts, start: start.toFixed(2) }));
  const matches = named
    .filter((chain) => daysApart(chain) === daysApart(nearest))
    .map((chain) => {
      const expiries = expiriesOf(chain, prices, typed.expiry);
      return { chain, expiries, spot: chain.spot ?? impliedSpot(chain, expiries, prices) };
    });
  const priceIn = ({ spot, expiries }: MatchedChain) => spot ?? nearestPossible(start, expiries);
  const distance = (match: MatchedChain) => Math.abs(Math.log(priceIn(match) / start));
  const match = leastBy(matches, distance);
  if (distance(match) > Math.log(spec.farthestPrice)) {
    const figures = { price: priceIn(match).toFixed(2), start: start.toFixed(2) };
    throw new ReadError(
      chainMessage("otherPrice", { ...facts, ...figures, what: match.chain.symbol || "a security" }),
    );
  }
  return { ...match, spot: typed.spot ?? (distance(match) < SAME_PRICE ? undefined : match.spot) };
}

/**
 * The chains that bear the security's symbol. Where names can't tell, as an index has several, all of them.
 */
function ofSecurity(chains: Chain[], { symbol, security }: Prices): Chain[] {
  const words = symbol.toUpperCase().match(/[A-Z0-9]+/g) ?? [];
  const spellings = words.flatMap((word, at) => [word, words.slice(0, at + 1).join("")]);
  const named = chains.filter((chain) =>
    spellings.includes(chain.symbol.replace(/\.[A-Z]{2}$|[^A-Z0-9]/g, "")),
  );
  if (named.length) return named;
  const isTicker =
    new RegExp(spec.ticker).test(symbol) && security.kind !== "index" && security.kind !== "future";
  const possible = chains.filter((chain) => !isTicker || ["", ...spec.indices].includes(chain.symbol));
  if (possible.length) return possible;
  const symbols = [...new Set(chains.map((chain) => chain.symbol))];
  const listed = someOf(symbols.slice(0, SYMBOLS_NAMED), symbols.length);
  throw new ReadError(chainMessage("otherSecurity", { name: chains[0].name, symbol, symbols: listed }));
}

/** Whether most premiums are too small to be anything but fractions of a coin at this price. */
function isInCoins(contracts: Contract[], price: number): boolean {
  const premiums = contracts.map(premiumOf).filter(Boolean);
  return 2 * count(premiums, (one) => one < Math.min(1, spec.mostPremiumInCoins * price)) > premiums.length;
}

function expiriesOf(chain: Chain, prices: Prices, typed = chain.namedExpiry): Expiry[] {
  const last = prices.days.length - 1;
  const farthest = sessionsAfter(prices, last, yearOf(prices) + 1).at(-1) ?? 0;
  const expiries = [...groupBy(chain.contracts, ({ expiry }) => expiry || typed)].map(([day, own]) => {
    if (!day) throw new ReadError(chainMessage("noExpiry", { name: chain.name }));
    const horizon =
      day >= farthest ? Infinity : day < (chain.day ?? day) ? 0 : horizonUntil(prices, last, day);
    const contracts = own.map((contract) => ({ ...contract, expiry: day }));
    return {
      day,
      horizon,
      contracts: contracts.sort((a, b) => a.strike - b.strike || a.kind.localeCompare(b.kind)),
    };
  });
  return expiries.sort((a, b) => a.day - b.day);
}

/**
 * The price that the first pairs imply, if it is further from the close than interest and dividends explain.
 */
function impliedSpot(chain: Chain, expiries: Expiry[], prices: Prices): number | undefined {
  const last = prices.days.length - 1;
  const { rate } = interestFor(prices.security.currency, prices.days[last]);
  for (const { day, horizon, contracts } of expiries) {
    const pairs = horizon && horizon < Infinity ? pairsNearMoney(contracts, chain.day) : [];
    if (!pairs.length) continue;
    const years = yearsBetween(prices.days[last], day);
    const paid = expectedDividends(prices, last, horizon).amounts.reduce((sum, amount) => sum + amount, 0);
    const spot =
      median(pairs.map(({ strike, call, put }) => call - put + strike * Math.exp(-rate * years))) + paid;
    const explained = spec.unexplainedMove.least + spec.unexplainedMove.yearly * years;
    return Math.abs(spot / prices.close[last] - 1) > explained ? spot : undefined;
  }
}

/**
 * The price nearest `start` that most premiums allow, since an option is worth at least what exercising pays.
 */
function nearestPossible(start: number, expiries: Expiry[]): number {
  const bounds = expiries
    .flatMap(({ contracts }) => contracts)
    .flatMap((contract) => {
      const [premium, { kind, strike }] = [premiumOf(contract), contract];
      // Time value is taken to be under half the strike, which bounds the price on the other side.
      const [low, high] = kind === "call" ? [strike / 2, strike + premium] : [strike - premium, 2 * strike];
      return premium ? [Math.min(Math.max(start, low), high)] : [];
    });
  return bounds.length ? median(bounds) : start;
}
