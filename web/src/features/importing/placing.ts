/** Where prices that were just read go: onto those of their name if the two agree, and beside them if not. */
import contract from "@spec/contract.json";
import { checkLength } from "../../forecasts/windows";
import { type Join, type Joined, JoinError, joinPrices } from "../../prices/joining";
import { columnsOf, type Prices } from "../../prices/prices";

/** A few rows that start later than this after a symbol's last are not its next ones. */
const LONGEST_GAP_DAYS = 31;

export interface Surroundings {
  /** The stored prices of a symbol. */
  find: (symbol: string) => Promise<Prices | undefined>;
  /** The prices on the page, which a few rows of its symbol, or of none, are taken to continue. */
  open?: Prices;
  isNameless?: boolean;
  /** The user's answer to an earlier `doubt`. */
  join?: Join;
}

export interface Placing {
  /** In order, those that were placed. Only the `changed` ones need storing. */
  symbols: string[];
  changed: Prices[];
  /** Those that have a name which was free. */
  created: string[];
  notes: string[];
  /** Why two histories were kept apart, and what the user may answer. */
  doubt?: JoinError;
  /** Prices that were read well, and are too few. */
  tooFew: { message: string; tooFew: Prices }[];
}

const lastDay = ({ days }: Prices): number => days[days.length - 1];

function isSame(a: Prices, b: Prices): boolean {
  const [ours, theirs] = [a, b].map(columnsOf);
  return (
    a.security.currency === b.security.currency &&
    a.security.name === b.security.name &&
    a.days.length === b.days.length &&
    `${Object.keys(a.otherColumns ?? {})}` === `${Object.keys(b.otherColumns ?? {})}` &&
    ours.every((column, place) => column.every((value, row) => Object.is(value, theirs[place][row])))
  );
}

/** prices_2023 and prices_2024 are “prices”. With nothing in common, the later name stands. */
function commonName(earlier: string, later: string): string {
  const [first, second] = [earlier, later].map((name) => name.split(/(?=[-_ ])/));
  const parting = first.findIndex((word, place) => word !== second[place]);
  return parting < 0 ? earlier : first.slice(0, parting).join("") || later;
}

function agree(old: Prices, fresh: Prices): boolean {
  try {
    return Boolean(joinPrices(old, fresh));
  } catch {
    return false;
  }
}

function lengthProblem(prices: Prices): string | undefined {
  try {
    checkLength(prices);
  } catch (error) {
    return (error as Error).message;
  }
}

/** Each history is given as its pieces, one from each file. */
export async function place(histories: Prices[][], around: Surroundings): Promise<Placing> {
  const placed = new Map<string, Prices>();
  const result: Placing = { symbols: [], changed: [], created: [], notes: [], tooFew: [] };

  function tryJoin(
    old: Prices,
    fresh: Prices,
    answer?: Join,
    mayDiffer = false,
    isVouched = false,
  ): Joined | undefined {
    try {
      return joinPrices(old, fresh, answer, isVouched);
    } catch (error) {
      if (!(error instanceof JoinError)) throw error;
      if (!mayDiffer || error.answers.includes("split")) result.doubt ??= error;
    }
  }

  function gathered(pieces: Prices[]): Prices[] {
    const wholes: Prices[] = [];
    for (const piece of pieces.toSorted((a, b) => lastDay(a) - lastDay(b))) {
      const whole = wholes.at(-1);
      const symbol = commonName(whole?.symbol ?? "", piece.symbol);
      // Files of two names that plainly differ are two symbols, and call for no word.
      const joined =
        whole && tryJoin({ ...whole, symbol }, piece, around.join, whole.symbol !== piece.symbol, true);
      if (joined) result.notes.push(joined.note);
      wholes.splice(wholes.length - (joined ? 1 : 0), 1, joined?.prices ?? piece);
    }
    return wholes;
  }

  /** The page's prices, if these are too few to stand alone and follow on from them. */
  async function continued(fresh: Prices): Promise<Prices | undefined> {
    const { open, isNameless } = around;
    if (!open || histories.length > 1 || fresh.days.length >= contract.minRows) return undefined;
    const namesake = await around.find(fresh.symbol);
    if (namesake && agree(namesake, fresh)) return undefined;
    const isOfIt = isNameless || fresh.symbol.toUpperCase() === open.symbol.toUpperCase();
    const isNext = fresh.days[0] <= lastDay(open) + LONGEST_GAP_DAYS && lastDay(fresh) >= lastDay(open);
    return isOfIt && isNext ? { ...open, liveRecord: undefined } : undefined;
  }

  async function placeOne(fresh: Prices): Promise<void> {
    const base = await continued(fresh);
    const name = base?.symbol ?? fresh.symbol;
    for (let copy = 1; ; copy++) {
      const symbol = copy > 1 ? `${name} (${copy})` : name;
      const stored = placed.get(symbol) ?? (await around.find(symbol));
      if (stored && isSame(stored, fresh)) return void result.symbols.push(symbol);
      const earlier = stored ?? (copy === 1 ? base : undefined);
      const joined = earlier && tryJoin(earlier, fresh, copy === 1 ? around.join : "ask");
      if (earlier && !joined) continue;
      const prices = joined?.prices ?? { ...fresh, symbol };
      const message = lengthProblem(joined ? prices : fresh);
      if (message) return void result.tooFew.push({ message, tooFew: fresh });
      result.symbols.push(symbol);
      if (stored && isSame(stored, prices)) return;
      placed.set(symbol, prices);
      if (!stored) result.created.push(symbol);
      if (joined) result.notes.push(joined.note);
      else if (copy > 1)
        result.notes.push(`These prices are kept as “${symbol}”, and your “${name}” is unchanged.`);
      return;
    }
  }

  for (const pieces of histories) for (const whole of gathered(pieces)) await placeOne(whole);
  return { ...result, changed: [...placed.values()] };
}
