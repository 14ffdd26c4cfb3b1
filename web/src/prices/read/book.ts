/** The symbols that some files hold, each put together and cleaned only when it is asked for. */
import { clean, cleanSeries, type RawRows } from "../clean";
import { NUMBER_ROLES, type NumberRole } from "../clean/bars";
import { refusal, someOf } from "../messages";
import type { ExtraSeries, Prices, Repair } from "../prices";
import type { ReadOptions } from "../options";
import { withoutUnfinished } from "./unfinished";

export type Numbers = Partial<Record<NumberRole, Float64Array>>;

/** What one table has of one symbol. */
export interface Part {
  days: Float64Array;
  numbers: Numbers;
  source: string;
  name: string;
  currency: string;
  repairs: Repair[];
}

export type Parts = [symbol: string, part: () => Part][];

/** A bad symbol throws only when it is asked for. */
export interface PriceBook {
  symbols: string[];
  prices(symbol: string): Prices;
  series(symbol: string): ExtraSeries;
}

/** `saved` is the Unix time at which the prices were taken. */
export function bookOf(found: Parts, name: string, options: ReadOptions, saved: number): PriceBook {
  let makers = new Map<string, (() => Part)[]>();
  for (const [symbol, part] of found) {
    if (!makers.get(symbol)?.push(part)) makers.set(symbol, [part]);
  }
  if (!makers.size) throw refusal("noRows", { name });

  function partsOf(symbol: string): (() => Part)[] {
    const [parts, symbols] = [makers.get(symbol), makers.keys()];
    if (parts) return parts;
    throw refusal("noSuchSymbol", { name, symbol, symbols: someOf([...symbols].slice(0, 8), makers.size) });
  }

  const wanted = options.symbol;
  if (wanted) {
    const symbols = [...makers.keys()];
    const alike = symbols.find((symbol) => symbol.toUpperCase() === wanted.toUpperCase());
    const match = makers.has(wanted) ? wanted : (alike ?? wanted);
    makers = new Map([symbols.length === 1 ? [wanted, partsOf(symbols[0])] : [match, partsOf(match)]]);
  }

  function raw(symbol: string) {
    const parts = partsOf(symbol).map((make) => make());
    const [rows, unfinished] = withoutUnfinished(symbol, joined(parts), saved);
    return { rows, about: parts.at(-1), repairs: [...parts.flatMap((part) => part.repairs), ...unfinished] };
  }

  return {
    symbols: [...makers.keys()],
    series: (symbol) => cleanSeries(symbol, raw(symbol).rows, options),
    prices(symbol) {
      const { rows, about, repairs } = raw(symbol);
      const prices = clean(symbol, rows, options, about);
      return { ...prices, repairs: [...repairs, ...prices.repairs] };
    },
  };
}

function joined(parts: Part[]): RawRows {
  const length = parts.reduce((sum, part) => sum + part.days.length, 0);
  function column(of: (part: Part) => Float64Array | undefined): Float64Array {
    const values = new Float64Array(length).fill(NaN);
    parts.reduce((start, part) => (values.set(of(part) ?? [], start), start + part.days.length), 0);
    return values;
  }
  const numbers = NUMBER_ROLES.map((role) => [role, column((part) => part.numbers[role])]);
  return { days: column((part) => part.days), ...(Object.fromEntries(numbers) as Numbers) };
}
