/**
 * Gather the texts that describe each contract in a chain's rows. The twin of prices/read/chain_entries.py.
 */
import spec from "@spec/chains.json";
import { count, groupBy } from "../../support/lists";
import type { Rows } from "./header";
import { wordsOf } from "./vocabulary";
import { kindOf, type Role, type Side, sidesOf } from "./chainHeader";

/** A contract's texts. Those of one side of one table share a `block`. */
export type Entry = Partial<Record<Role | "namedStrike", string>> & { block: number };
/** What the lines around a table say of all its contracts. */
export type Titles = Partial<Record<"symbol" | "spot" | "day", string>>;

const LONGEST_HEADING = 300;
const [NUMBER, NO_STRIKE, TOTAL, BETWEEN] = [
  spec.number,
  spec.noStrike,
  spec.total,
  spec.betweenBidAndAsk,
].map((one) => new RegExp(one, "i"));
const DATE = new RegExp(spec.date.replaceAll("MONTH", spec.month), "gi");
const NAMES = spec.contractNames.map(({ pattern, groups }) => ({ pattern: new RegExp(pattern), groups }));

export const datesIn = (text: string): string[] => text.match(DATE) ?? [];

/** Whether a file's first rows list options at several strikes, and are not the history of a few. */
export function isChain(head: Rows): boolean {
  const text = head.join().toLowerCase();
  if (!spec.hints.some((word) => text.includes(word))) return false;
  const byStrike = [...groupBy(entriesIn(head).entries, (one) => one.namedStrike ?? one.strike).values()];
  const days = byStrike.map((own) => new Set(own.flatMap(({ day = "" }) => datesIn(day))).size);
  return byStrike.length > Math.max(1, ...days);
}

/** Go down the rows. A header holds until the next one, and so does a heading's expiry or kind. */
export function entriesIn(rows: Rows, title = ""): { entries: Entry[]; titles: Titles } {
  const [entries, titles]: [Entry[], Titles] = [[], {}];
  const heading = headingIn(title, titles);
  let [sides, above, block]: [Side[], string[], number] = [[], [], 0];
  for (const row of rows) {
    const found = sides.flatMap((side, place) => entryIn(row, side, block + place) ?? []);
    for (const entry of found) {
      // A spreadsheet's merged cell gives its expiry once.
      if (/[0-9]{4}|[0-9].+[0-9].+[0-9]/.test(entry.expiry ?? "")) heading.expiry = entry.expiry;
      entry.expiry = heading.expiry ?? entry.expiry;
      if (sides.length === 1 && !kindOf(entry.kind ?? "")) entry.kind = heading.kind;
      entries.push(entry);
    }
    if (found.length || !mayBeWords(row)) continue;
    const header = [row, row.map((name, at) => name.trim() || (above[at] ?? ""))]
      .map(sidesOf)
      .find((one) => one.length);
    if (header) [sides, block] = [header, block + 2];
    else Object.assign(heading, headingIn(row.join(" "), titles));
    above = header ? [] : row;
  }
  return { entries, titles };
}

/** Whether a row could be a header or a heading, and is not blank or mostly numbers, as a future's is. */
function mayBeWords(row: string[]): boolean {
  const filled = row.map((text) => text.trim()).filter(Boolean);
  return filled.length > 0 && count(filled, (text) => NUMBER.test(text)) <= Math.max(filled.length / 2, 2);
}

/** A row's contract, if it has one. What the contract's name says counts before any column. */
function entryIn(row: string[], { kind, columns, sharesCell }: Side, block: number): Entry | undefined {
  const entry: Entry = { block };
  for (const [role, column] of columns) entry[role] = row[column]?.trim() ?? "";
  if (sharesCell) {
    const quotes = entry.bid?.split(BETWEEN);
    [entry.bid, entry.ask] = quotes?.length === 2 ? quotes : ["", ""];
  }
  const named = partsOfName(entry.contract) ?? partsOfName(entry.symbol);
  const hasNumber = [entry.strike, entry.ask, entry.last].some((text = "") => NUMBER.test(text));
  if (!named && (!hasNumber || NO_STRIKE.test(entry.strike ?? "") || TOTAL.test(row[0]))) return undefined;
  // "Underlying" may head the symbol or its price.
  if (entry.symbol === entry.spot && NUMBER.test(entry.spot ?? "")) entry.symbol = "";
  return Object.assign(entry, named, kind && { kind });
}

/** Split a name such as SPY251024C00658000 or SPY 10/24/2025 658.00 C. */
function partsOfName(name = ""): Partial<Entry> | undefined {
  for (const { pattern, groups } of name ? NAMES : []) {
    const found = pattern.exec(name.toUpperCase());
    if (!found) continue;
    const parts = Object.fromEntries(groups.map((role, at) => [role, found[at + 1]]));
    if (/^[0-9]{6}$/.test(parts.expiry)) parts.expiry = `20${parts.expiry}`;
    if (/^[0-9]{8}$/.test(parts.namedStrike)) parts.namedStrike += "e-3"; // The OCC counts thousandths.
    return parts;
  }
}

/** Read a line that is no part of a table. It may start an expiry or a kind, and adds to `titles`. */
function headingIn(line: string, titles: Titles): Pick<Entry, "expiry" | "kind"> {
  const text = line.replace(/\s+/g, " ").slice(0, LONGEST_HEADING);
  const heading: Pick<Entry, "expiry" | "kind"> = {};
  const labels = text.split(DATE);
  datesIn(text).forEach((date, at) => {
    const says = (pattern: string) => new RegExp(pattern, "i").test(labels[at]);
    if (says(spec.expiryLabel) || !(says(spec.dayLabel) || says(spec.otherLabel))) heading.expiry = date;
    else if (!says(spec.otherLabel)) titles.day ??= date;
  });
  titles.spot ??= new RegExp(spec.spotLabel, "i").exec(labels.join(";"))?.[1];
  titles.symbol ??= new RegExp(spec.symbolLabel).exec(text)?.[1];
  const kinds = new Set(wordsOf(text).flatMap((word) => (word.length > 2 ? (kindOf(word) ?? []) : [])));
  return kinds.size ? { ...heading, kind: kinds.size === 1 ? [...kinds][0] : undefined } : heading;
}
