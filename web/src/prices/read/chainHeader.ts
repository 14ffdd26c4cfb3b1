/** Work out which of a chain's columns holds what. The twin of prices/read/chain_header.py. */
import spec from "@spec/chains.json";
import { groupBy } from "../../support/lists";
import type { Contract } from "../chain";
import { keyOf, wordsOf } from "./vocabulary";

export type Role = keyof typeof spec.roles;
type Kind = Contract["kind"];

/** The columns that describe one contract in each row. */
export interface Side {
  kind?: Kind;
  columns: [role: Role, column: number][];
  /** The bid and the ask are in one cell. */
  sharesCell?: boolean;
}

interface Column {
  at: number;
  /** Without any word for its kind. */
  key: string;
  kind?: Kind;
}

const LONGEST_HEADER = 60;
const KINDS = ["call", "put"] as const;
const ROLES = Object.entries(spec.roles).map(([role, words]) => [role as Role, words.map(keyOf)] as const);
const KEYS = new Set(ROLES.flatMap(([, keys]) => keys));
const ENDING = new RegExp(spec.headerEndings);

export const kindOf = (word: string): Kind | undefined =>
  KINDS.find((kind) => spec.kinds[kind].includes(word.toLowerCase()));

/**
 * Read a row as a header. It has one side, or two where calls and puts share rows, or none if it is no
 * header.
 */
export function sidesOf(names: string[]): Side[] {
  const columns = names.map(columnOf);
  const byKind = groupBy(columns, ({ kind }) => kind);
  const isNamed = KINDS.every((kind) => byKind.get(kind)?.some(({ key }) => isPrice(key)));
  const isPaired = isNamed || ["bid", "last"].some((role) => bestOf(role as Role, columns).length === 2);
  const sides = (isPaired ? KINDS : [undefined]).map((kind, place): Side => {
    const own = isNamed ? columns.filter((column) => !column.kind || column.kind === kind) : columns;
    const found = ROLES.flatMap(([role]): Side["columns"] => {
      const best = bestOf(role, own);
      return best.length ? [[role, best[place ? best.length - 1 : 0].at]] : [];
    });
    const named = isPaired ? undefined : columns.find(({ key, kind }) => kind && isPrice(key))?.kind;
    return { kind: isNamed ? kind : named, columns: found };
  });
  return sides.filter(isWhole).map(withOnePrice);
}

function columnOf(name: string, at: number): Column {
  if (name.length > LONGEST_HEADER || name.includes("%")) return { at, key: "" };
  const bare = name
    .trim()
    .replace(/^\[(.*)\]$/, "$1")
    .replace(ENDING, "");
  const words = wordsOf(bare.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
  if (KEYS.has(words.join(""))) return { at, key: words.join("") };
  const kind = words.map(kindOf).find(Boolean);
  // A column that is headed only "Calls" holds their names.
  return { at, key: words.filter((word) => !kindOf(word)).join("") || (kind ? "contract" : ""), kind };
}

const keysOf = (role: Role): string[] => ROLES.find(([one]) => one === role)?.[1] ?? [];
const isPrice = (key: string): boolean => keysOf("bid").includes(key) || keysOf("last").includes(key);

/** The columns that bear the first of a role's words to be found. */
function bestOf(role: Role, columns: Column[]): Column[] {
  const best = keysOf(role).find((key) => columns.some((column) => column.key === key));
  return columns.filter(({ key }) => key === best);
}

const has = ({ columns }: Side, role: Role): boolean => columns.some(([one]) => one === role);
const hasQuotes = (side: Side): boolean => has(side, "bid") && has(side, "ask");

const isWhole = (side: Side): boolean =>
  (hasQuotes(side) || has(side, "last")) &&
  (has(side, "strike") || has(side, "contract") || has(side, "symbol"));

/** Keep the bid and ask, or else the last price. That may be hours old, so it never fills their gaps. */
function withOnePrice(side: Side): Side {
  const unused = hasQuotes(side) ? ["last"] : ["bid", "ask"];
  const columns = side.columns.filter(([role]) => !unused.includes(role));
  const quoted = new Set(columns.flatMap(([role, at]) => (role === "bid" || role === "ask" ? at : [])));
  return { ...side, columns, sharesCell: quoted.size === 1 };
}
