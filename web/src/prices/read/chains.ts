/**
 * Files and pasted text in, option chains out. The twin of prices/read/chains.py.
 *
 * A table has a row for each contract, or calls and puts on either side of the strike. Headings between its
 * rows, and contracts' names, may give what it has no column for.
 */
import spec from "@spec/chains.json";
import { groupBy } from "../../support/lists";
import { type Chain, chainMessage, type Contract } from "../chain";
import { refusal } from "../messages";
import { ReadError, type ReadOptions } from "../options";
import { isKnown } from "./dates";
import { HEAD_ROWS, type Rows } from "./header";
import { markOf, markVotes, toNumber } from "./numbers";
import { sheetsIn } from "./sheets";
import type { Sheet } from "./table";
import { symbolIn } from "./tickers";
import { daysOf, lastDayIn } from "./chainDates";
import { entriesIn, type Entry, isChain } from "./chainEntries";
import { kindOf, type Role } from "./chainHeader";

type Options = Pick<ReadOptions, "dayFirst" | "decimal">;

const ROOTS = new Map(Object.entries(spec.roots));

/** Whether a file or a pasted text is an option chain. Only its first rows are looked at. */
export async function holdsChain(source: File | string): Promise<boolean> {
  const file = fileOf(source);
  try {
    for await (const sheet of sheetsIn(file, file.name))
      if (isChain(await rowsOf(sheet, HEAD_ROWS))) return true;
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
  }
  return false;
}

/** Read a chain for each security and day that a file or a pasted text holds. */
export async function readChains(source: File | string, options: Options = {}): Promise<Chain[]> {
  const file = fileOf(source);
  const sheets: Entry[][] = [];
  let hasDecimalPoints = false;
  for await (const sheet of sheetsIn(file, file.name)) {
    if (sheet.isFallback && sheets.length) continue;
    const rows = await rowsOf(sheet, spec.mostRows + 1);
    if (rows.length > spec.mostRows) throw new ReadError(chainMessage("longChain", { name: file.name }));
    const { entries, titles } = entriesIn(rows, sheet.title);
    for (const entry of entries) {
      entry.symbol ||= titles.symbol ?? sheet.symbol;
      entry.spot ||= titles.spot;
      entry.day ||= titles.day;
    }
    if (entries.length) sheets.push(entries);
    hasDecimalPoints ||= Boolean(sheet.hasDecimalPoints);
  }
  return chainsOf(sheets, file.name, options, hasDecimalPoints);
}

const fileOf = (source: File | string): File =>
  typeof source === "string" ? new File([source], "The pasted table") : source;

async function rowsOf({ blocks }: Sheet, most: number): Promise<Rows> {
  let rows: Rows = [];
  for await (const block of blocks) if ((rows = rows.concat(block)).length >= most) break;
  return rows.slice(0, most);
}

function chainsOf(sheets: Entry[][], name: string, options: Options, hasDecimalPoints: boolean): Chain[] {
  const entries = sheets.flat();
  if (!entries.length) throw new ReadError(chainMessage("noChain", { name }));
  const textsOf = (...roles: Role[]) =>
    [...new Set(entries.flatMap((entry) => roles.map((role) => entry[role] ?? "")))].filter(Boolean);
  const { votes, example } = markVotes(textsOf("strike", "bid", "ask", "last"));
  const mark = options.decimal ?? markOf(votes) ?? (example && !hasDecimalPoints ? undefined : ".");
  if (!mark) throw refusal("decimalMark", { name, example }, { kind: "decimal", example });
  const numberIn = (text = "") => (text ? toNumber(text, mark) : NaN);
  const days = daysOf(textsOf("expiry"), textsOf("day", "traded"), name, options.dayFirst);
  const dayIn = (text = "") => days.get(text) ?? NaN;
  const unread = textsOf("expiry").find((text) => !isKnown(dayIn(text)));
  if (unread) throw new ReadError(chainMessage("badExpiry", { name, example: unread }));

  const strikeOf = ({ namedStrike, strike }: Entry) => Number(namedStrike ?? numberIn(strike));
  const odd = entries.find((entry) => !(strikeOf(entry) > 0));
  if (odd) throw new ReadError(chainMessage("badStrike", { name, example: odd.strike ?? "" }));

  for (const sheet of sheets) fillKinds(sheet, numberIn, name);
  const contractOf = (entry: Entry): Contract => ({
    expiry: dayIn(entry.expiry),
    kind: kindOf(entry.kind ?? "") ?? "call",
    strike: strikeOf(entry),
    bid: numberIn(entry.bid),
    ask: numberIn(entry.ask),
    last: numberIn(entry.last),
    volume: entry.volume === undefined ? NaN : numberIn(entry.volume) || 0,
    traded: dayIn(entry.traded),
  });
  const symbols = new Map(textsOf("symbol").map((text) => [text, symbolIn(text).toUpperCase()]));
  const symbolOf = ({ symbol = "" }: Entry) =>
    ROOTS.get(symbols.get(symbol) ?? "") ?? symbols.get(symbol) ?? "";
  return [...groupBy(entries, (entry) => `${symbolOf(entry)} ${dayIn(entry.day)}`).values()].map((own) => {
    const contracts = own.map(contractOf);
    const lastTraded = contracts.reduce((last, { traded }) => (traded > last ? traded : last), 0);
    const spot = own.map((entry) => entry.spot).find((text) => numberIn(text) > 0);
    return {
      name,
      symbol: symbolOf(own[0]),
      day: dayIn(own[0].day) || lastTraded || undefined,
      spot: spot ? numberIn(spot) : undefined,
      namedExpiry: lastDayIn(name),
      contracts,
    };
  });
}

/** Tell calls from puts where no word does: a call costs less at a higher strike, and a put more. */
function fillKinds(entries: Entry[], numberIn: (text?: string) => number, name: string): void {
  const unnamed = entries.filter(({ kind = "" }) => !kindOf(kind));
  const blocks = groupBy(unnamed, ({ block }) => block);
  const slopeOf = (own: Entry[] = []) => {
    const points = own
      .map((entry) => [numberIn(entry.strike), numberIn(entry.ask) || numberIn(entry.bid ?? entry.last)])
      .filter(([, price]) => price > 0);
    const steps = points
      .slice(1)
      .map(([strike, price], at) => Math.sign((strike - points[at][0]) * (price - points[at][1])));
    return steps.reduce((sum, step) => sum + step, 0);
  };
  for (const [block, own] of blocks) {
    const beside = blocks.get(block ^ 1);
    const slope = slopeOf(own) - slopeOf(beside);
    const isMixed =
      new Set(own.map(({ symbol, day, expiry, strike }) => [symbol, day, expiry, strike].join())).size <
      own.length;
    if (!beside && (!slope || isMixed)) throw new ReadError(chainMessage("noKinds", { name }));
    for (const entry of own) entry.kind = (slope ? slope > 0 : block % 2) ? "put" : "call";
  }
}
