/** US stocks with no key, from Defeat Beta's public data set: three Parquet files, rewritten each night. */
import { DAY_MS, secondsToClose } from "../prices/calendars";
import { countBelow } from "../support/sorted";
import { type Connection, type Service, ServiceError } from "./service";
import { isAmerican, twelveData } from "./twelveData";

interface Dated {
  report_date: string;
}

/** Prices and dividends are adjusted for later splits. Prices are not adjusted for dividends. */
type Tables = [
  bars: (Dated & Record<"open" | "high" | "low" | "close" | "volume", number | bigint | null>)[],
  dividends: (Dated & { amount: number })[],
  splits: (Dated & { split_factor: string })[],
];

/** The data set's own list of its files. */
interface Spec {
  update_time?: string;
  footer_index?: Record<string, { file_size?: number } | undefined>;
}

const NAME = "Defeat Beta";
const EXCHANGE = "XNYS";
const FILES = ["stock_prices", "stock_dividend_events", "stock_split_events"];
const PAGE = "https://huggingface.co/datasets/defeatbeta/yahoo-finance-data";

const dayOf = ({ report_date }: Dated): number => Math.floor(new Date(report_date).getTime() / DAY_MS);

async function tablesOf(symbol: string, { get, send }: Connection): Promise<Tables> {
  const [{ rowsOf }, { status, body }] = await Promise.all([import("./parquet"), get("../../spec.json", {})]);
  if (status === 429) throw new ServiceError("limit", NAME);
  function read({ update_time: version, footer_index: index }: Spec) {
    const files = FILES.map((name) => `${name}.parquet`);
    const remote = (path: string) => ({ path, version, size: index?.[`US/${path}`]?.file_size });
    return Promise.all(files.map((path) => rowsOf(symbol, remote(path), send))) as Promise<Tables>;
  }
  // During an update, the list and the files may be of different nights.
  return read(Object(body))
    .catch((error: unknown) => (error instanceof ServiceError ? Promise.reject(error) : read({})))
    .catch((error: unknown) => {
      throw error instanceof ServiceError ? error : new ServiceError("down", NAME);
    });
}

/** The closes with each later dividend taken off in proportion, as Yahoo adjusts them. */
function adjustedCloses(days: number[], close: number[], dividends: Tables[1]): number[] {
  const paid = new Float64Array(days.length + 1);
  for (const dividend of dividends) paid[countBelow(days, dayOf(dividend))] += Number(dividend.amount);
  const adjusted = [...close];
  for (let row = days.length - 2, factor = 1; row >= 0; row--) {
    // A payment of the whole price is an error in the data.
    if (paid[row + 1] < close[row]) factor *= 1 - paid[row + 1] / close[row];
    adjusted[row] *= factor;
  }
  return adjusted;
}

/** New shares for each old one. Cleaning undoes a split that the prices have not yet been adjusted for. */
function splitRatios(days: number[], splits: Tables[2]): Float64Array {
  const ratios = new Float64Array(days.length);
  for (const split of splits) {
    const [after, before] = String(split.split_factor).split(":").map(Number);
    ratios[countBelow(days, dayOf(split))] = after / before;
  }
  return ratios;
}

export const defeatBeta: Service = {
  name: NAME,
  host: "Hugging Face",
  covers: "US stocks and a few funds",
  terms: [
    { label: "The data set's terms", address: PAGE },
    { label: "its ODC-BY licence", address: "https://opendatacommons.org/licenses/by/1-0/" },
  ],
  caution: "It is a copy of Yahoo Finance's data, for research and education.",
  // A symbol takes about five.
  requestsPerMinute: 300,
  // It is rewritten at about 05:15 UTC.
  delayMinutes: 570,

  spell(typed) {
    const symbol = twelveData.spell(typed);
    return symbol && isAmerican(symbol) ? symbol : undefined;
  },

  explain: () => "A daily copy of Yahoo Finance's data, for research and education.",

  async history(symbol, connection) {
    const [all, dividends, splits] = await tablesOf(symbol, connection);
    if (!all.length) throw new ServiceError("lacking", NAME, symbol);
    const today = Math.floor(Date.now() / DAY_MS);
    const last = [today, today - 1].find((day) => secondsToClose(EXCHANGE, day, Date.now() / 1000) <= 0);
    const bars = all
      .filter((bar) => dayOf(bar) <= (last ?? today - 2) && Number(bar.close) > 0)
      .sort((a, b) => dayOf(a) - dayOf(b));
    const hasChangedForm = !bars.length || dividends.some((row) => !dayOf(row) || !("amount" in row));
    if (hasChangedForm) throw new ServiceError("down", NAME);
    const days = bars.map(dayOf);
    const [open, high, low, close, volume] = (["open", "high", "low", "close", "volume"] as const).map(
      (role) => bars.map((bar) => Number(bar[role] ?? NaN)),
    );
    // Its funds are few and patchy, so one with no payments may only be missing from that file.
    const knowsDividends = dividends.length > 0 || connection.known?.kind !== "fund";
    const adj_close = knowsDividends ? adjustedCloses(days, close, dividends) : undefined;
    return {
      rows: { days, open, high, low, close, adj_close, volume, split: splitRatios(days, splits) },
      exchange: EXCHANGE,
      currency: "USD",
      source: `Yahoo Finance, through ${NAME}`,
    };
  },
};
