/** Parse the texts of a chain's rows into contracts. The twin of prices/read/chain_contracts.py. */
import spec from "@spec/chains.json";
import { groupBy } from "../../support/lists";
import { type Chain, chainMessage, type Contract } from "../chain";
import { refusal } from "../messages";
import { ReadError, type ReadOptions } from "../options";
import { daysOf, lastDayIn } from "./chainDates";
import type { Entry } from "./chainEntries";
import { kindOf, type Role } from "./chainHeader";
import { isKnown } from "./dates";
import { markOf, markVotes, toNumber } from "./numbers";
import { symbolIn } from "./tickers";

const WEEKLIES = new Map(Object.entries(spec.roots));

/** Read each sheet's numbers and dates, and group its contracts by security and day. */
export function chainsOf(
  sheets: Entry[][],
  name: string,
  options: ReadOptions,
  hasDecimalPoints: boolean,
): Chain[] {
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
    traded: dayIn(entry.traded) || dayIn(entry.day),
  });
  const roots = new Map(textsOf("symbol").map((text) => [text, rootOf(text)]));
  const listed = entries.map((entry) => {
    const [root, contract] = [roots.get(entry.symbol ?? "") ?? "", contractOf(entry)];
    const symbol = WEEKLIES.get(root) ?? root;
    const terms = `${symbol} ${contract.expiry} ${contract.kind} ${contract.strike}`;
    return { symbol, isWeekly: symbol !== root, terms, day: dayIn(entry.day), entry, contract };
  });
  // Of a monthly and a weekly with the same terms, as SPX and SPXW have, the weekly is kept: it settles at
  // the close, which is what is forecast.
  const weeklies = new Set(listed.flatMap(({ isWeekly, terms }) => (isWeekly ? terms : [])));
  const rows = listed.filter(({ isWeekly, terms }) => isWeekly || !weeklies.has(terms));
  // If no contract comes twice, the days are those of last trades.
  const hasRepeats = new Set(rows.map(({ terms }) => terms)).size < rows.length;
  return [...groupBy(rows, ({ symbol, day }) => (hasRepeats ? `${symbol} ${day}` : symbol)).values()].map(
    (own) => {
      const contracts = own.map(({ contract }) => contract);
      const [spots, sizes] = (["spot", "multiplier"] as const).map((role) =>
        [...new Set(own.map(({ entry }) => entry[role]))].map(numberIn).filter((number) => number > 0),
      );
      return {
        name,
        symbol: own[0].symbol,
        day: latest(own.map(({ day }) => day)) ?? latest(contracts.map(({ traded }) => traded)),
        spot: spots.at(0),
        multiplier: new Set(sizes).size === 1 ? sizes[0] : undefined,
        namedExpiry: lastDayIn(name),
        contracts,
      };
    },
  );
}

const rootOf = (text: string): string => symbolIn(text).toUpperCase().replace(/\.+$/, "");

const latest = (days: number[]): number | undefined =>
  days.reduce((last, day) => (day > last ? day : last), 0) || undefined;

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
