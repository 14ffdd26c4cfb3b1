/** Load the holdings' prices and rates, forecast each from the last day that they share, and draw what may follow. */
import { forecastMany, type Model } from "../../engine/engine";
import { checkLength } from "../../forecasts/windows";
import { today } from "../../prices/calendars";
import type { Prices } from "../../prices/prices";
import { currencyOf, inWholes } from "../../prices/units";
import type { Asset, Position } from "../../risk/assets";
import { disagrees, unitOfPrices } from "../../risk/brokerPrice";
import { rateOf } from "../../risk/currencies";
import { type ExchangeRate, exchangeRateOf } from "../../risk/exchangeRates";
import type { Scenarios } from "../../risk/figures";
import { identityOf, type Valued } from "../../risk/holdings";
import type { TotalSettings } from "../../risk/holdingsTable";
import { areDifferent } from "../../risk/identity";
import { closeOfTodaysShare, commonDays, FEWEST_COMMON_DAYS, overlapping } from "../../risk/series";
import { loadPrices } from "../../store/catalogue";
import { countBelow } from "../../support/sorted";
import { formatDay } from "../../ui/format";
import { type Line, type Portfolio, portfolioOf } from "./lines";
import { loadMarket, loadSeries } from "./loading";
import { inBackground } from "./worker";

/** Cutting more windows than this at once would make the page stutter. */
const GROUP = 10;

export interface Row extends Line, Valued {
  prices?: Prices;
  /** Why its prices can't be used. */
  problem?: string;
  /** In `unit`, for a share as it is today. */
  price?: number;
  /** The broker's price is far from ours, both on the day that it is valued and on its last. */
  isDoubted?: boolean;
}

export interface Analysis extends Portfolio<Row> {
  /** For each row. One that is not in the total has no value. */
  positions: Position[];
  /** The day that everything is valued and forecast from. */
  day: number;
  /** Of each other currency that has a rate. */
  exchangeRates: Map<string, ExchangeRate>;
  /** Undefined if nothing in the total can move. */
  scenarios?: Scenarios;
}

type Priced = Row & { prices: Prices };

async function rowOf(line: Line): Promise<Row> {
  const { holding, listing } = line;
  if (!listing) return { ...line };
  try {
    const prices = await loadPrices(listing);
    checkLength(prices);
    // A listing from before 3.0 may lack the currency that its prices show.
    const loaded = { ...listing, currency: prices.security.currency };
    if (!listing.currency && areDifferent({ ...identityOf(holding), id: "" }, loaded))
      return { holding, unit: "", lacks: "prices", suggestion: loaded, isNamesake: true };
    return { ...line, prices, unit: unitOfPrices(holding, prices), price: prices.close.at(-1) };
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

/** Forecast each row's prices from `day`. An asset keeps only what the worker needs of them. */
async function assetsOf(rows: Priced[], day: number, model: Model, signal: AbortSignal) {
  const jobs = rows.map(({ prices }) => ({ prices, origins: [countBelow(prices.days, day)] }));
  const assets: Asset[] = [];
  for (let start = 0; start < jobs.length; start += GROUP) {
    for (const made of await forecastMany(model, jobs.slice(start, start + GROUP), signal)) {
      const { prices, origins, output, horizons, values, sigmas } = made;
      const { security, days, adjClose } = prices;
      assets.push({ security, days, adjClose, forecast: { origins, output, horizons, values, sigmas } });
    }
  }
  return new Map<Row, Asset>(rows.map((row, i) => [row, assets[i]]));
}

export async function analyse(
  lines: Line[],
  { currency: wanted, rates: typed }: TotalSettings,
  model: Model,
  signal: AbortSignal,
): Promise<Analysis> {
  const [loaded, market] = await Promise.all([Promise.all(lines.map(rowOf)), loadMarket()]);
  const { rows, currency, currencies } = portfolioOf(loaded, wanted);
  const foreign = currencies.filter((one) => one !== currency);
  const series = await loadSeries(foreign, currency);
  const isUsable = ({ lacks, problem }: Row) => !lacks && !problem;
  const priced = () => rows.filter((row): row is Priced => isUsable(row) && !!row.prices);
  // A holding that no rate can bring into the total must not hold its date back.
  const links = new Map([...typed, ...[...series.keys()].map((pair) => [pair, 1] as const)]);
  const day = settleDay(priced().filter(({ unit }) => rateOf(currencyOf(unit), currency, links)));

  const exchangeRates = new Map<string, ExchangeRate>();
  for (const from of foreign) {
    const found = exchangeRateOf(from, currency, day, series, typed);
    if (found) exchangeRates.set(from, found);
  }
  const worthOf = (from: string) => (from === currency ? 1 : exchangeRates.get(from)?.rate);
  for (const row of rows.filter(isUsable)) {
    const { holding, prices, unit } = row;
    const rate = worthOf(currencyOf(unit));
    if (prices && rate) {
      row.price = closeOfTodaysShare(prices, countBelow(prices.days, day));
      row.isDoubted = disagrees(holding, [row.price, prices.close[prices.close.length - 1]], unit, worthOf);
    }
    if (rate) row.worth = inWholes(row.price ?? 1, unit) * rate;
    else row.lacks = "rate";
  }

  // Assets take their places as the rows first need them, so a row that is added at the end moves none.
  const securities = await assetsOf(priced(), day, model, signal);
  const assets: Asset[] = [];
  const placeOf = (asset?: Asset) =>
    asset && (assets.includes(asset) ? assets.indexOf(asset) : assets.push(asset) - 1);
  const positions = rows.map((row): Position => {
    if (row.worth === undefined) return { value: 0 };
    const priceAsset = placeOf(securities.get(row));
    const rateAsset = placeOf(exchangeRates.get(currencyOf(row.unit))?.asset);
    return { value: row.holding.quantity * row.worth, priceAsset, rateAsset };
  });
  signal.throwIfAborted();
  const analysis = { rows, currency, currencies, positions, day, exchangeRates };
  if (!assets.length) return analysis;
  const drawn = await inBackground((worker) => worker.simulate(assets, day, market));
  return { ...analysis, scenarios: { assets, ...drawn } };
}
