/** Load the holdings' prices and rates, forecast each from the last day that they share, and draw what may follow. */
import { forecastMany, type Model } from "../../engine/engine";
import { checkLength } from "../../forecasts/windows";
import { today } from "../../prices/calendars";
import type { Prices } from "../../prices/prices";
import { loadPrices } from "../../store/catalogue";
import { formatDay } from "../../ui/format";
import { rateOf, type Rates } from "../../risk/currencies";
import { currencyOf, inWholes } from "../../prices/units";
import { type ExchangeRate, exchangeRateOf } from "../../risk/exchangeRates";
import type { Scenarios } from "../../risk/figures";
import { closeOfTodaysShare, commonDays, FEWEST_COMMON_DAYS, overlapping } from "../../risk/series";
import type { Book, Line } from "./lines";
import { loadMarket, loadSeries } from "./loading";
import type { Asset, Position } from "../../risk/assets";
import { inBackground } from "./worker";
import { countBelow } from "../../support/sorted";

/** Cutting more windows than this at once would make the page stutter. */
const GROUP = 10;

export interface Row extends Line {
  prices?: Prices;
  /** Why its prices can't be used. */
  problem?: string;
  /** In `unit`, for a share as it is today. */
  price?: number;
  /** Of one share or one unit of cash, in the total's currency. Undefined if it is not in the total. */
  worth?: number;
}

export interface Analysis extends Omit<Book, "lines"> {
  rows: Row[];
  /** For each row. One that is not in the total has no value. */
  positions: Position[];
  /** The day that everything is valued and forecast from. */
  day: number;
  /** Of each other currency that has a rate. */
  exchanges: Map<string, ExchangeRate>;
  /** Undefined if nothing in the total can move. */
  scenarios?: Scenarios;
}

type Priced = Row & { prices: Prices };

export const isCounted = ({ worth }: Row): boolean => worth !== undefined;

async function rowOf(line: Line): Promise<Row> {
  if (!line.listing) return { ...line };
  try {
    const prices = await loadPrices(line.listing);
    checkLength(prices);
    return { ...line, prices, price: prices.close.at(-1) };
  } catch (error) {
    return { ...line, problem: (error as Error).message };
  }
}

const tooFewDays = ({ days }: Prices): string =>
  `Its prices, from ${formatDay(days[0])} to ${formatDay(days[days.length - 1])}, share fewer than ` +
  `${FEWEST_COMMON_DAYS} days with the others'. Open a history that overlaps theirs.`;

/** The last day that most of the rows share. The others are given that as their problem. */
function settleDay(rows: Priced[]): number {
  const shared = overlapping(rows.map(({ prices }) => prices));
  for (const row of rows) if (!shared.includes(row.prices)) row.problem = tooFewDays(row.prices);
  return shared.length ? (commonDays(shared).at(-1) as number) : today();
}

async function securitiesOf(
  rows: Priced[],
  day: number,
  model: Model,
  signal: AbortSignal,
): Promise<Map<Row, Asset>> {
  const securities = new Map<Row, Asset>();
  for (let start = 0; start < rows.length; start += GROUP) {
    const group = rows.slice(start, start + GROUP);
    const jobs = group.map(({ prices }) => ({ prices, origins: [countBelow(prices.days, day)] }));
    (await forecastMany(model, jobs, signal)).forEach(
      ({ prices, origins, output, horizons, values, spreads }, i) => {
        const { security, days, adjClose } = prices;
        securities.set(group[i], {
          security,
          days,
          adjClose,
          forecast: { origins, output, horizons, values, spreads },
        });
      },
    );
  }
  return securities;
}

export async function analyse(
  { lines, ...book }: Book,
  typed: Rates,
  model: Model,
  signal: AbortSignal,
): Promise<Analysis> {
  const foreign = book.currencies.filter((currency) => currency !== book.currency);
  const [rows, series, market] = await Promise.all([
    Promise.all(lines.map(rowOf)),
    loadSeries(foreign, book.currency),
    loadMarket(),
  ]);
  const isUsable = ({ lacks, problem }: Row) => !lacks && !problem;
  const priced = () => rows.filter((row): row is Priced => isUsable(row) && !!row.prices);
  // A holding that no rate can bring into the total must not hold its date back.
  const links = new Map([...typed, ...[...series.keys()].map((pair) => [pair, 1] as const)]);
  const day = settleDay(priced().filter(({ unit }) => rateOf(currencyOf(unit), book.currency, links)));

  const exchanges = new Map<string, ExchangeRate>();
  for (const currency of foreign) {
    const exchange = exchangeRateOf(currency, book.currency, day, series, typed);
    if (exchange) exchanges.set(currency, exchange);
  }
  for (const row of rows.filter(isUsable)) {
    const rate = currencyOf(row.unit) === book.currency ? 1 : exchanges.get(currencyOf(row.unit))?.rate;
    if (row.prices && rate) row.price = closeOfTodaysShare(row.prices, countBelow(row.prices.days, day));
    if (rate) row.worth = inWholes(row.price ?? 1, row.unit) * rate;
    else row.lacks = "rate";
  }

  // Assets take their places as the rows first need them, so a row that is added at the end moves none.
  const securities = await securitiesOf(priced(), day, model, signal);
  const assets: Asset[] = [];
  const placeOf = (asset?: Asset) =>
    asset && (assets.includes(asset) ? assets.indexOf(asset) : assets.push(asset) - 1);
  const positions = rows.map((row): Position => {
    if (row.worth === undefined) return { value: 0 };
    const [priceAsset, rateAsset] = [securities.get(row), exchanges.get(currencyOf(row.unit))?.asset].map(
      placeOf,
    );
    return { value: row.holding.quantity * row.worth, priceAsset, rateAsset };
  });
  signal.throwIfAborted();
  const drawn = assets.length
    ? await inBackground((worker) => worker.simulate(assets, day, market))
    : undefined;
  return { ...book, rows, positions, day, exchanges, scenarios: drawn && { assets, ...drawn } };
}
