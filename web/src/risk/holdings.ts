/** What someone holds, and how lots, accounts and later imports add up. */
import { identity } from "@spec/risk.json";
import { currencyOf } from "../prices/units";
import { areDifferent, type Identity, isIsin, namesAgree } from "./identity";

const MOST_HOLDINGS = 300;
/** What sets a holding apart from another of its symbol, as in "AAL (GBP)". */
const QUALIFIER = / \(([A-Z]{3,4}|\d+)\)$/;

export type Quote = { price: number; unit: string };

/** The `isin`, `name` and `currency` say which security it is. They come from a broker, or from its prices. */
export interface Holding extends Omit<Identity, "id"> {
  /** Its label, which no other holding has. For cash, one that names the currency. */
  symbol: string;
  /** Shares, negative for a short; or an amount of cash. */
  quantity: number;
  isCash?: boolean;
  /** The `id` of the prices that it has found. */
  securityId?: string;
  /** The currency of the cash, or what the user says that its prices are in. */
  unit?: string;
  /** The broker's price and its currency. They show the unit of our prices, or that those are another security's. */
  quote?: Quote;
  /** The user has chosen an old sample's prices over current ones. */
  usesSample?: boolean;
  /** What imports have called it, as `aliasOf` gives, so that the user has to say what an ISIN means only once. */
  aliases?: string[];
}

export interface Valued {
  holding: Holding;
  /** Of one share or one unit of cash, in the total's currency. Undefined if it is not in the total. */
  worth?: number;
}

export const isCounted = ({ worth }: Valued): boolean => worth !== undefined;

export const keyOfHolding = ({ symbol }: Pick<Holding, "symbol">): string => symbol.toUpperCase();

export const cash = (quantity: number, unit: string): Holding => ({
  symbol: `Cash (${unit || "no currency"})`,
  quantity,
  isCash: true,
  unit,
});

/** Whether a symbol is a US money market fund's, whose shares are dollars. Theirs end in XX, as an index's also does. */
export const isMoneyFund = (symbol: string): boolean =>
  new RegExp(`^${identity.moneyFund}$`, "i").test(symbol);

/** All that is known of which security a holding is, under its plain symbol. */
export function identityOf(holding: Holding): Identity {
  const { symbol, isCash, securityId: id, isin, name, currency, quote } = holding;
  if (isCash) return { symbol };
  const plain = symbol.replace(QUALIFIER, "");
  return { symbol: plain, id, name, isin: isIsin(plain) ? plain : isin, currency: currency || quote?.unit };
}

/**
 * What an import called a holding. It includes the broker's currency, since T in Canadian dollars says
 * nothing of T in US dollars.
 */
const aliasOf = (holding: Holding): string =>
  `${keyOfHolding(identityOf(holding))} ${holding.quote?.unit ?? ""}`;

const joined = (...lists: (string[] | undefined)[]): string[] | undefined =>
  lists.some(Boolean) ? [...new Set(lists.flatMap((list) => list ?? []))] : undefined;

/** A holding, once the user has said what it means. */
export const identified = (holding: Holding, meaning: Partial<Holding>): Holding => ({
  ...holding,
  isin: identityOf(holding).isin,
  ...meaning,
  quantity: holding.quantity,
  aliases: joined(holding.aliases, meaning.aliases, [aliasOf(holding)]),
});

/** Whether two holdings are lots of one security. */
export function areLots(a: Holding, b: Holding): boolean {
  if (a.securityId && b.securityId) return a.securityId === b.securityId;
  const [one, other] = [a, b].map(identityOf);
  return keyOfHolding(one) === keyOfHolding(other) && !areDifferent(one, other);
}

/** Imported holdings, with what the user has already said of those that are `held`. */
export function withEarlierChoices(imported: Holding[], held: Holding[]): Holding[] {
  return imported.map((holding) => {
    const { isin } = identityOf(holding);
    const same = held.find((earlier) => areLots(earlier, holding));
    // Holdings that were stored without aliases still have the broker's name.
    const namesakes = held.filter(({ name }) => name && name === holding.name && isIsin(holding.symbol));
    const meant =
      held.find((earlier) =>
        isin && earlier.isin
          ? isin === earlier.isin
          : earlier.aliases?.includes(aliasOf(holding)) && namesAgree(earlier, holding) !== false,
      ) ?? (same || namesakes.length !== 1 || isIsin(namesakes[0].symbol) ? undefined : namesakes[0]);
    const earlier = meant ?? same;
    if (!earlier) return holding;
    const { quantity, quote, unit } = holding;
    return { ...holding, ...earlier, quantity, quote: quote ?? earlier.quote, unit: unit || earlier.unit };
  });
}

const tooMany = () =>
  new Error(`A portfolio can have ${MOST_HOLDINGS} holdings, and this has more. Keep the largest.`);

function added(earlier: Holding, lot: Holding): Holding {
  // 0.1 + 0.2 − 0.3 shares are none, and 15 digits keep any quantity that a broker does.
  const sum = earlier.quantity + lot.quantity;
  const quantity = Math.abs(sum / lot.quantity) < 1e-12 ? 0 : Number(sum.toPrecision(15));
  const known = Object.fromEntries(Object.entries(earlier).filter(([, fact]) => fact));
  return { ...lot, ...known, aliases: joined(earlier.aliases, lot.aliases), quantity };
}

/** A label that none of the `others` has: AAL, or else AAL (GBP), or else AAL (2). */
export function labelOf(holding: Holding, others: Holding[]): string {
  const isFree = (symbol: string) => others.every((other) => keyOfHolding(other) !== symbol.toUpperCase());
  if (isFree(holding.symbol)) return holding.symbol;
  const { symbol, currency = "" } = identityOf(holding);
  const qualifiers = [currencyOf(currency), ...[holding, ...others].map((_, at) => at + 2)].filter(Boolean);
  return qualifiers.map((qualifier) => `${symbol} (${qualifier})`).find(isFree) as string;
}

/** Add up the lots of each security, and drop closed positions. Two securities of one symbol stay apart. */
export function summed(lots: Holding[]): Holding[] {
  const bySymbol = new Map<string, Holding[]>();
  for (const lot of lots) {
    const key = keyOfHolding(identityOf(lot));
    const namesakes = bySymbol.get(key) ?? [];
    const at = namesakes.findIndex((earlier) => areLots(earlier, lot));
    if (at < 0) namesakes.push({ ...lot, symbol: labelOf(lot, namesakes) });
    else namesakes[at] = added(namesakes[at], lot);
    bySymbol.set(key, namesakes);
    if (namesakes.length > MOST_HOLDINGS) throw tooMany();
  }
  return [...bySymbol.values()].flatMap((namesakes) => {
    const open = namesakes.filter(({ quantity }) => quantity !== 0);
    // Once its namesake has gone, a holding has its plain symbol again.
    return open.length === 1 && open[0].securityId
      ? { ...open[0], symbol: identityOf(open[0]).symbol }
      : open;
  });
}

/** Sum the lots, and refuse more holdings than a portfolio can have. */
export function merged(lots: Holding[]): Holding[] {
  const holdings = summed(lots);
  if (holdings.length > MOST_HOLDINGS) throw tooMany();
  return holdings;
}
