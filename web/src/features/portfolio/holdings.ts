const MOST_HOLDINGS = 300;

export interface Holding {
  /** As the user or the broker wrote it. For cash, a label that names its currency. */
  symbol: string;
  /** Shares, negative for a short; or an amount of cash. */
  quantity: number;
  isCash?: boolean;
  name?: string;
  /** The currency of the cash, or of prices that name none. */
  unit?: string;
  /** The broker's price and its currency, which show a symbol that means something else here. */
  quote?: { price: number; unit: string };
  /** The user has chosen an old sample's prices over current ones. */
  usesSample?: boolean;
}

export const keyOfHolding = ({ symbol }: Pick<Holding, "symbol">): string => symbol.toUpperCase();

export const cash = (quantity: number, unit: string): Holding => ({
  symbol: `Cash (${unit || "no currency"})`,
  quantity,
  isCash: true,
  unit,
});

/** Lots of one symbol become one holding, and a position that is closed becomes none. */
export function merged(lots: Holding[]): Holding[] {
  const bySymbol = new Map<string, Holding>();
  for (const lot of lots) {
    const earlier = bySymbol.get(keyOfHolding(lot));
    // 0.1 + 0.2 − 0.3 shares are none, and 15 digits keep any quantity that a broker does.
    const sum = (earlier?.quantity ?? 0) + lot.quantity;
    const quantity = Math.abs(sum / lot.quantity) < 1e-12 ? 0 : Number(sum.toPrecision(15));
    bySymbol.set(keyOfHolding(lot), { ...lot, ...earlier, unit: earlier?.unit || lot.unit, quantity });
  }
  const holdings = [...bySymbol.values()].filter(({ quantity }) => quantity !== 0);
  if (holdings.length <= MOST_HOLDINGS) return holdings;
  throw new Error(`A portfolio can have ${MOST_HOLDINGS} holdings, and this has more. Keep the largest.`);
}
