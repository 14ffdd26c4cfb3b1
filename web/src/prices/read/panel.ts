/** The symbols that some files hold, each put together and cleaned only when it is asked for. */
import { clean, cleanSeries } from "../clean";
import { listedDividends } from "../clean/dividends";
import { refusal, someOf } from "../messages";
import { OTHER, type ExtraSeries, type Prices, type Repair } from "../prices";
import type { ReadOptions } from "../options";
import { unknowns } from "./dates";
import { securityOf, type Facts } from "./facts";
import { toDailyBars, isIntraday, type Numbers } from "./intraday";
import { withoutUnfinished } from "./unfinished";

/** What one table has of one symbol. */
export interface Part {
  days: Float64Array;
  numbers: Numbers;
  source: string;
  facts: Facts;
  repairs: Repair[];
  /** Seconds since each day began. */
  times?: Float64Array;
}

export type Parts = [symbol: string, part: () => Part][];

/** A bad symbol throws only when it is asked for. */
export interface PricePanel {
  symbols: string[];
  prices(symbol: string): Prices;
  series(symbol: string): ExtraSeries;
}

/** Gather what was read into a panel of symbols. `saved` is the Unix time at which the prices were taken. */
export function panelOf(found: Parts, name: string, options: ReadOptions, saved: number): PricePanel {
  let loaders = new Map<string, (() => Part)[]>();
  for (const [symbol, part] of found) {
    if (!loaders.get(symbol)?.push(part)) loaders.set(symbol, [part]);
  }
  if (!loaders.size) throw refusal("noRows", { name });

  function partsOf(symbol: string): (() => Part)[] {
    const [parts, symbols] = [loaders.get(symbol), loaders.keys()];
    if (parts) return parts;
    throw refusal("noSuchSymbol", { name, symbol, symbols: someOf([...symbols].slice(0, 8), loaders.size) });
  }

  const wanted = options.symbol;
  if (wanted) {
    const symbols = [...loaders.keys()];
    const alike = symbols.find((symbol) => symbol.toUpperCase() === wanted.toUpperCase());
    const match = loaders.has(wanted) ? wanted : (alike ?? wanted);
    loaders = new Map([symbols.length === 1 ? [wanted, partsOf(symbols[0])] : [match, partsOf(match)]]);
  }

  function raw(symbol: string) {
    const parts = partsOf(symbol).map((make) => make());
    const security = securityOf([...parts[parts.length - 1].facts, ["isin", symbol]]);
    const about = joined(withDailyBars(parts, symbol, security.exchange));
    const all = { days: about.days, ...about.numbers };
    const [rows, unfinished] = withoutUnfinished(symbol, all, saved, security.exchange);
    return { rows, about, security, repairs: [...about.repairs, ...unfinished] };
  }

  return {
    symbols: [...loaders.keys()],
    series: (symbol) => cleanSeries(symbol, raw(symbol).rows, options),
    prices(symbol) {
      const { rows, about, security, repairs } = raw(symbol);
      const dividends = listedDividends(about.days, about.numbers);
      const prices = clean(symbol, rows, options, { ...security, dividends, source: about.source });
      const others = otherColumnsOn(prices.days, about.days, about.numbers);
      return { ...prices, ...others, repairs: [...repairs, ...prices.repairs] };
    },
  };
}

/** Add up all the parts' intraday rows together, since one day's may lie in two files. */
function withDailyBars(parts: Part[], symbol: string, exchange?: string): Part[] {
  const withinDays = parts.filter(({ days, times, numbers }) => times && isIntraday(days, times, numbers));
  if (!withinDays.length) return parts;
  const rows = joined(withinDays);
  const times = column(withinDays, (part) => part.times);
  const daily = toDailyBars(rows.days, times, rows.numbers, symbol, exchange);
  const others = parts.filter((part) => !withinDays.includes(part));
  return [{ ...rows, ...daily, repairs: [...rows.repairs, ...daily.repairs] }, ...others];
}

/** The other columns by header, with a value for each of `kept`. Of two rows for one day, the last counts. */
function otherColumnsOn(kept: Int32Array, days: Float64Array, numbers: Numbers) {
  const others = Object.entries(numbers).filter(([name]) => name.startsWith(OTHER));
  if (!others.length) return {};
  const rows = new Map(Array.from(days, (day, row) => [day, row]));
  const columns = others.map(
    ([name, values]) =>
      [
        name.slice(OTHER.length),
        Float64Array.from(kept, (day) => values?.[rows.get(day) ?? -1] ?? NaN),
      ] as const,
  );
  return { otherColumns: Object.fromEntries(columns.filter(([, values]) => values.some(Number.isFinite))) };
}

function joined(parts: Part[]): Part {
  if (parts.length === 1) return parts[0];
  const roles = [...new Set(parts.flatMap((part) => Object.keys(part.numbers)))] as (keyof Numbers)[];
  const numbers = Object.fromEntries(
    roles.map((role) => [role, column(parts, (part) => part.numbers[role])]),
  );
  const repairs = new Map(parts.flatMap((part) => part.repairs).map((one) => [one.date + one.message, one]));
  return {
    ...parts[parts.length - 1],
    days: column(parts, (part) => part.days),
    numbers,
    repairs: [...repairs.values()],
  };
}

function column(parts: Part[], of: (part: Part) => Float64Array | undefined): Float64Array {
  const values = unknowns(parts.reduce((sum, part) => sum + part.days.length, 0));
  parts.reduce((start, part) => (values.set(of(part) ?? [], start), start + part.days.length), 0);
  return values;
}
