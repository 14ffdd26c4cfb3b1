const MOST_HOLDINGS = 300;
const ISIN = /^[A-Z]{2}[A-Z\d]{9}\d$/;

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
  /** What imports have called it, as `aliasOf` gives, so that the user has to say what an ISIN means only once. */
  aliases?: string[];
}

export const keyOfHolding = ({ symbol }: Pick<Holding, "symbol">): string => symbol.toUpperCase();

export const cash = (quantity: number, unit: string): Holding => ({
  symbol: `Cash (${unit || "no currency"})`,
  quantity,
  isCash: true,
  unit,
});

/**
 * What an import called a holding. It includes the broker's currency, since T in Canadian dollars says
 * nothing of T in US dollars.
 */
const aliasOf = (holding: Holding): string => `${keyOfHolding(holding)} ${holding.quote?.unit ?? ""}`;

/** A holding, once the user has said what it means. */
export const identified = (holding: Holding, meaning: Partial<Holding>): Holding => ({
  ...holding,
  quote: undefined,
  ...meaning,
  quantity: holding.quantity,
  aliases: [...new Set([...(holding.aliases ?? []), ...(meaning.aliases ?? []), aliasOf(holding)])],
});

/** Imported holdings, with what the user has already said of those that are `held`. */
export function withEarlierChoices(imported: Holding[], held: Holding[]): Holding[] {
  return imported.map((holding) => {
    const same = held.find((earlier) => keyOfHolding(earlier) === keyOfHolding(holding));
    // Holdings that were stored without aliases still have the broker's name.
    const namesakes = held.filter(({ name }) => name && name === holding.name && ISIN.test(holding.symbol));
    const meant =
      held.find(({ aliases }) => aliases?.includes(aliasOf(holding))) ??
      (same || namesakes.length !== 1 || ISIN.test(namesakes[0].symbol) ? undefined : namesakes[0]);
    const { symbol, isCash, unit, usesSample, aliases } = meant ?? same ?? holding;
    const chosen = { unit: holding.unit || unit, usesSample, aliases };
    return meant ? identified(holding, { ...chosen, symbol, isCash }) : { ...holding, ...chosen };
  });
}

/** Lots of one symbol become one holding, and a position that is closed becomes none. */
export function merged(lots: Holding[]): Holding[] {
  const bySymbol = new Map<string, Holding>();
  for (const lot of lots) {
    const earlier = bySymbol.get(keyOfHolding(lot));
    // 0.1 + 0.2 − 0.3 shares are none, and 15 digits keep any quantity that a broker does.
    const sum = (earlier?.quantity ?? 0) + lot.quantity;
    const quantity = Math.abs(sum / lot.quantity) < 1e-12 ? 0 : Number(sum.toPrecision(15));
    const aliases = lot.aliases
      ? [...new Set([...(earlier?.aliases ?? []), ...lot.aliases])]
      : earlier?.aliases;
    bySymbol.set(keyOfHolding(lot), {
      ...lot,
      ...earlier,
      unit: earlier?.unit || lot.unit,
      aliases,
      quantity,
    });
  }
  const holdings = [...bySymbol.values()].filter(({ quantity }) => quantity !== 0);
  if (holdings.length <= MOST_HOLDINGS) return holdings;
  throw new Error(`A portfolio can have ${MOST_HOLDINGS} holdings, and this has more. Keep the largest.`);
}
