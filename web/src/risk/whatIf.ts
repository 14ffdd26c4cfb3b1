/** Trades that are only tried: what they would change in the holdings, and in the positions. */
import type { Prices } from "../prices/prices";
import type { Position } from "./assets";
import { cash, type Holding, keyOfHolding, type Valued } from "./holdings";

/** From this many up, shares are traded whole. Under it that would miss the amount by too much. */
const FEWEST_WHOLE_SHARES = 10;
const FINEST = 1e6;

export type Step =
  /** `share` is of what is held. For a short, it is bought back. */
  | { kind: "sell"; symbol: string; share: number }
  /** With no `amount`, it spends what the steps before it brought in. */
  | { kind: "buy"; symbol: string; amount?: number };

export interface Tradable extends Valued {
  prices?: Prices;
}

/** What trades start from. There is a position for each row, and `currency` is the total's. */
export interface Basis<Row extends Tradable = Tradable> {
  rows: Row[];
  positions: Position[];
  currency: string;
}

export interface Trade {
  /** Negative for a sale, as is `cost`. */
  shares: number;
  cost: number;
}

export interface Trial {
  /** What to add to the saved holdings, to keep the trial. */
  changes: Holding[];
  /** Those of the rows, and then the change in cash. */
  positions: Position[];
  /** The change in the cash that is in the total's currency. */
  toCash: number;
  /** What the purchases need beyond the proceeds and the cash that is held. */
  newMoney: number;
}

function tradable(shares: number, { prices }: Tradable): number {
  const lot = prices?.security.lot;
  if (lot) return lot * Math.trunc(Number((shares / lot).toPrecision(12)));
  const steps = Math.abs(shares) < FEWEST_WHOLE_SHARES ? FINEST : 1;
  return Math.trunc(Number((shares * steps).toPrecision(12))) / steps;
}

export const rowFor = <Row extends Valued>(rows: Row[], symbol: string): Row | undefined =>
  rows.find(({ holding }) => keyOfHolding(holding) === keyOfHolding({ symbol }));

/** Whether it is cash in the total's currency, which pays for every trade and takes the proceeds. */
export const isOwnCash = ({ holding }: Valued, currency: string): boolean =>
  Boolean(holding.isCash) && holding.unit === currency;

export const cashIn = ({ rows, currency }: Basis): number =>
  rows.find((row) => isOwnCash(row, currency))?.holding.quantity ?? 0;

/** Try the steps in order. There is a trade for each one whose symbol has a value. */
export function trialOf(basis: Basis, steps: Step[]): Trial & { trades: (Trade | undefined)[] } {
  const traded = new Map<Valued, number>();
  let [proceeds, spent] = [0, 0];
  const trades = steps.map((step) => {
    const row = rowFor(basis.rows, step.symbol);
    if (!row?.worth) return undefined;
    const held = row.holding.quantity + (traded.get(row) ?? 0);
    const shares =
      step.kind === "buy"
        ? tradable((step.amount ?? Math.max(proceeds - spent, 0)) / row.worth, row) || 0
        : -(step.share < 1 ? tradable(step.share * held, row) : held);
    traded.set(row, (traded.get(row) ?? 0) + shares);
    const cost = shares * row.worth;
    if (step.kind === "buy") spent += cost;
    else proceeds -= cost;
    return { shares, cost };
  });
  return { ...settled(basis, traded, proceeds, spent), trades };
}

/** Pay for the shares that are `traded` of each row: from the proceeds, then the cash, then new money. */
export function settled(basis: Basis, traded: Map<Valued, number>, proceeds: number, spent: number): Trial {
  const { rows, positions, currency } = basis;
  const newMoney = Math.max(spent - Math.max(proceeds + Math.max(cashIn(basis), 0), 0), 0);
  const toCash = Math.round(100 * (proceeds - spent + newMoney)) / 100;
  const changes = [...traded].map(([{ holding }, quantity]) => ({ ...holding, quantity }));
  const after = rows.map((row, i) => {
    const quantity = row.holding.quantity + (traded.get(row) ?? 0);
    return { ...positions[i], value: quantity * (row.worth ?? 0) };
  });
  return {
    changes: [...changes, cash(toCash, currency)].filter(({ quantity }) => quantity),
    positions: [...after, { value: toCash }],
    toCash,
    newMoney,
  };
}
