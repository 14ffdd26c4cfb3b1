/**
 * Parse a strategy's legs as people type them: "sell put 95 @ 1.20", "long 2 110C", "buy 100 shares". The
 * twin of forecasts/answers/legs.py. The grammar is in spec/strategies.json.
 */
import { percentages } from "@spec/answers.json";
import spec from "@spec/strategies.json";

export interface Leg {
  kind: "call" | "put" | "shares";
  /** Contracts or shares. It is negative where they are sold. */
  quantity: number;
  /** Zero for shares, which pay as a call struck there would. */
  strike: number;
  /** The premium for one share, or the share's price. */
  price?: number;
  /** An implied volatility, in place of the premium. */
  volatility?: number;
  /** It was given as "-5%" or "atm", so a chain's nearest strike may stand for it. */
  isStrikeRelative?: boolean;
}

export type LegProblem = keyof typeof spec.problems;

const KINDS: Record<string, Leg["kind"]> = { c: "call", p: "put", s: "shares" };
const THOUSANDS = new RegExp(spec.patterns.thousands);
const FORMS = spec.forms.map((form) => new RegExp(`^${expanded(form)}$`));

function expanded(pattern: string): string {
  return pattern.replace(/\{([a-z]+)\}/g, (_, name: keyof typeof spec.patterns) =>
    expanded(spec.patterns[name]),
  );
}

export const isOption = (leg: Leg): leg is Leg & { kind: "call" | "put" } => leg.kind !== "shares";

export const isQuoted = ({ price, volatility }: Leg): boolean => (price ?? volatility) !== undefined;

export const hasRoomForOption = (legs: Leg[]): boolean => legs.filter(isOption).length < spec.mostOptionLegs;

/** Read each leg, to follow those in `earlier`. A relative strike is measured from `start`, the price now. */
export function parseLegs(texts: string[], start: number, earlier: Leg[] = []): Leg[] {
  const legs = [...earlier];
  for (const text of texts) {
    const leg = read(text, start);
    if (typeof leg === "string" || (isOption(leg) && !hasRoomForOption(legs)))
      throw new Error(
        `The leg "${text.trim()}" ${explain(typeof leg === "string" ? leg : "tooMany", start)}`,
      );
    legs.push(leg);
  }
  return legs;
}

/** Write a leg so that `parseLegs` reads it back. */
export function legAsText({ kind, quantity, strike, price, volatility }: Leg): string {
  const plain = (value: number) => Number(value.toPrecision(12));
  const quote = volatility
    ? ` @ ${plain(100 * volatility)}%`
    : price === undefined
      ? ""
      : ` @ ${plain(price)}`;
  const what = kind === "shares" ? kind : `${kind} ${plain(strike)}`;
  return `${quantity > 0 ? "buy" : "sell"} ${Math.abs(quantity)} ${what}${quote}`;
}

/** Word a problem, to follow the name of its leg. */
export const explain = (problem: LegProblem, start: number): string =>
  spec.problems[problem].replace("{start}", String(Number(start.toPrecision(6))));

function read(text: string, start: number): Leg | LegProblem {
  const words = text.toLowerCase().replaceAll("−", "-").replaceAll("$", "").replace(/\s+/g, " ").trim();
  const side = [...spec.buying, ...spec.selling].find((one) => words.startsWith(one));
  if (!side) return "side";
  const rest = words.slice(side.length).trim();
  const parts = FORMS.map((form) => form.exec(rest)).find(Boolean)?.groups;
  if (!parts) return "form";
  if (/^[0-9]+ (puts|calls)$/.test(rest)) return "countOrStrike";
  const quote = parts.price ? numberIn(parts.price) : undefined;
  const leg = {
    kind: KINDS[parts.kind[0]],
    quantity: numberIn(parts.quantity ?? "1") * (spec.buying.includes(side) ? 1 : -1),
    strike: strikeIn(parts.strike ?? "0", start),
    ...(parts.percent ? { volatility: Number(quote) / 100 } : { price: quote }),
    isStrikeRelative: /(%|atm)$/.test(parts.strike ?? ""),
  };
  return problemWith(leg, start) ?? leg;
}

export function problemWith(leg: Leg, start: number): LegProblem | undefined {
  const [{ kind, strike, price, volatility }, count] = [leg, Math.abs(leg.quantity)];
  if (!(count > 0 && count <= spec.largestQuantity) || (isOption(leg) && count % 1)) return "quantity";
  if (kind === "shares") {
    const isPriced = volatility === undefined && (price === undefined || (price > 0 && price < Infinity));
    return isPriced ? undefined : "sharePrice";
  }
  if (!(strike / start > 1 / spec.farthestStrike && strike / start < spec.farthestStrike)) return "strike";
  if (volatility !== undefined && !(volatility >= percentages.iv.least && volatility <= percentages.iv.most))
    return "volatility";
  const most = kind === "call" ? start : strike;
  return price === undefined || (price >= 0 && price < most) ? undefined : "premium";
}

function strikeIn(text: string, start: number): number {
  if (text === "atm") return start;
  return text.endsWith("%") ? start * (1 + numberIn(text.slice(0, -1)) / 100) : numberIn(text);
}

/** Parse a number, or give NaN. A comma is the decimal mark, unless it groups thousands. */
const numberIn = (text: string): number => Number(text.replaceAll(",", THOUSANDS.test(text) ? "" : "."));
