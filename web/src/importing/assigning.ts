/** Decides where prices that were just read go: onto those of their security if it is listed, or under a free name. */
import contract from "@spec/contract.json";
import { checkLength } from "../forecasts/windows";
import { type Join, type Joined, JoinError, joinPrices, sameSecurity } from "../prices/joining";
import { columnsOf, type Prices } from "../prices/prices";
import { listings } from "../store/catalogue";
import { candidatesFor, deletedIdFinder, isCalled, rowsOf, sampleOf } from "../store/identity";
import { imported, withId } from "../store/imported";
import type { Listing, ListingId } from "../store/listing";

/** A few rows that start later than this after a symbol's last are not its next ones. */
const LONGEST_GAP_DAYS = 31;

export interface ImportContext {
  /** The symbol on the page, which a few rows of its name, or of none, are taken to continue. */
  open?: Listing;
  isNameless?: boolean;
  /** A source, or a column of the file, gives each symbol. That is evidence, where a file's name is none. */
  isVouched?: boolean;
  /** The user's answer to an earlier `doubt`. */
  join?: Join;
}

export interface Assignment {
  /** In order, where each went, and the id that it came with. Only the `changed` ones need storing. */
  destinations: (ListingId & { givenId: string })[];
  changed: Prices[];
  notes: string[];
  /** Why two histories were kept apart, and what the user may answer. */
  doubt?: JoinError;
  /** Prices that were read well, and are too few. */
  tooFew: { message: string; tooFew: Prices }[];
}

const lastDay = ({ days }: Prices): number => days[days.length - 1];

const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);

export function isSame(a: Prices, b: Prices): boolean {
  const [ours, theirs] = [a, b].map(columnsOf);
  return (
    a.security.currency === b.security.currency &&
    a.security.name === b.security.name &&
    a.days.length === b.days.length &&
    `${Object.keys(a.otherColumns ?? {})}` === `${Object.keys(b.otherColumns ?? {})}` &&
    ours.every((column, at) => column.every((value, row) => Object.is(value, theirs[at][row])))
  );
}

/** Name joined files by what they share, as “prices” for prices_2023 and prices_2024, or else by the later. */
function commonName(earlier: string, later: string): string {
  const [first, second] = [earlier, later].map((name) => name.split(/(?=[-_ ])/));
  const parting = first.findIndex((word, at) => word !== second[at]);
  return parting < 0 ? earlier : first.slice(0, parting).join("") || later;
}

function lengthProblem(prices: Prices): string | undefined {
  try {
    checkLength(prices);
  } catch (error) {
    return (error as Error).message;
  }
}

function tryJoin(...given: Parameters<typeof joinPrices>): Joined | JoinError {
  try {
    return joinPrices(...given);
  } catch (error) {
    if (error instanceof JoinError) return error;
    throw error;
  }
}

/** Join the pieces of one history as far as they agree, and tell `result` of it. */
function joinPieces(pieces: Prices[], answer: Join | undefined, result: Assignment): Prices[] {
  const wholes: Prices[] = [];
  for (const piece of pieces.toSorted((a, b) => lastDay(a) - lastDay(b))) {
    const whole = wholes.at(-1);
    const symbol = commonName(whole?.symbol ?? "", piece.symbol);
    const joined = whole && tryJoin({ ...whole, symbol }, piece, answer, true);
    if (joined && !(joined instanceof JoinError)) {
      result.notes.push(joined.note);
      wholes[wholes.length - 1] = joined.prices;
      continue;
    }
    // Files of two names that plainly differ are two symbols, and call for no word.
    if (whole?.symbol === piece.symbol || joined?.kind === "step") result.doubt ??= joined;
    wholes.push(piece);
  }
  return wholes;
}

/** Find each history's listing, and join it to the rows there. A history is given as its pieces, one from each file. */
export async function assignToListings(
  histories: Prices[][],
  context: ImportContext = {},
): Promise<Assignment> {
  const result: Assignment = { destinations: [], changed: [], notes: [], tooFew: [] };
  const wholes = histories.flatMap((pieces) => joinPieces(pieces, context.join, result));
  const listed = listings.peek().filter(({ from }) => from !== "sample");
  const ids = new Set(listed.map(({ id }) => id));
  const names = new Set(imported.peek().map(({ symbol }) => symbol.toUpperCase()));
  const deletedIdOf = deletedIdFinder();
  /** By id, with the symbol that each came under. */
  const assigned = new Map<string, { prices: Prices; cameAs: string }>();

  function freeName(name: string): string {
    let symbol = name;
    for (let copy = 2; names.has(symbol.toUpperCase()); copy++) symbol = `${name} (${copy})`;
    return symbol;
  }

  const latestRows = async (listing: Listing) => assigned.get(listing.id)?.prices ?? rowsOf(listing);

  /** Two symbols that are given together are two securities, however alike their prices. */
  function isAnothers(listing: Listing, rows: Prices, fresh: Prices): boolean {
    const { cameAs = fresh.symbol } = assigned.get(listing.id) ?? {};
    if (histories.length === 1 || (cameAs === fresh.symbol && isCalled(listing, fresh.symbol))) return false;
    return (
      cameAs !== fresh.symbol ||
      wholes.some((one) => isCalled(listing, one.symbol) && sameSecurity(rows, one, true))
    );
  }

  /** The page's symbol, if these rows are too few to stand alone and follow on from it. */
  async function continued(fresh: Prices): Promise<Listing[]> {
    const { open, isNameless } = context;
    if (!open || histories.length > 1 || fresh.days.length >= contract.minRows) return [];
    const rows = (isNameless || isCalled(open, fresh.symbol)) && (await rowsOf(open));
    return rows && fresh.days[0] <= lastDay(rows) + LONGEST_GAP_DAYS && lastDay(fresh) >= lastDay(rows)
      ? [open]
      : [];
  }

  /** Join the rows to the listing that their contents show or, failing that, to one that the page or their name suggests. */
  async function joinToListed(fresh: Prices): Promise<[Listing, Prices, Joined] | undefined> {
    for (const listing of candidatesFor(fresh, listed)) {
      const rows = await latestRows(listing);
      if (
        rows &&
        sameSecurity(rows, fresh, isCalled(listing, fresh.symbol)) &&
        !isAnothers(listing, rows, fresh)
      )
        return [listing, rows, joinPrices(rows, fresh, "as-is")];
    }
    const namesakes = listed.filter((listing) => isCalled(listing, fresh.symbol));
    let doubt: JoinError | undefined;
    for (const listing of [...(await continued(fresh)), ...namesakes]) {
      const rows = await latestRows(listing);
      if (!rows || isAnothers(listing, rows, fresh)) continue;
      const joined = tryJoin(
        rows,
        fresh,
        context.join,
        context.isVouched || (listing === context.open && fresh.days.length < contract.minRows),
      );
      if (!(joined instanceof JoinError)) return [listing, rows, joined];
      doubt ??= joined;
    }
    result.doubt ??= doubt;
  }

  function keep(fresh: Prices, prices: Prices, isChanged: boolean): void {
    const { symbol, security } = prices;
    result.destinations.push({ id: security.id, symbol, from: "file", givenId: fresh.security.id });
    assigned.set(security.id, { prices, cameAs: fresh.symbol });
    if (isChanged) result.changed = [...result.changed.filter((other) => other.symbol !== symbol), prices];
    ids.add(security.id);
    names.add(symbol.toUpperCase());
  }

  async function assignAsNew(fresh: Prices): Promise<void> {
    const message = lengthProblem(fresh);
    if (message) return void result.tooFew.push({ message, tooFew: fresh });
    // Prices that take a sample's id take its place and its notes, and its name if they have none.
    const sample = fresh.security.id ? undefined : await sampleOf(fresh);
    const [id, name] = [
      sample?.id ?? (fresh.security.id || (await deletedIdOf(fresh))),
      (context.isNameless && sample?.symbol) || fresh.symbol,
    ];
    const symbol = freeName(name);
    const security = { ...fresh.security, name: fresh.security.name || (sample?.name ?? "") };
    keep(fresh, withId({ ...fresh, symbol, security }, id && !ids.has(id) ? id : newId()), true);
    if (symbol !== name)
      result.notes.push(`These prices are kept as “${symbol}”, and your “${name}” is unchanged.`);
    else if (name !== fresh.symbol)
      result.notes.push(`These are the prices of ${name}, and take the place of its sample.`);
  }

  for (const fresh of wholes) {
    const [listing, rows, joined] = (await joinToListed(fresh)) ?? [];
    if (!listing || !rows || !joined) {
      await assignAsNew(fresh);
      continue;
    }
    const stored =
      assigned.get(listing.id)?.prices.symbol ?? imported.peek().find(({ id }) => id === listing.id)?.symbol;
    // Prices that have an id come from a backup, and keep their name.
    const symbol = stored ?? freeName(fresh.security.id ? fresh.symbol : listing.symbol);
    const isNew = !isSame(rows, fresh) && !isSame(rows, joined.prices);
    keep(fresh, withId({ ...joined.prices, symbol, liveRecord: undefined }, listing.id), isNew || !stored);
    if (isNew) result.notes.push(joined.note);
  }
  return result;
}
