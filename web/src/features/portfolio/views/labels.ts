import { leftOut } from "@spec/risk.json";
import { someOf } from "../../../prices/messages";
import { formatMoney, formatQuantity } from "../../../ui/format";
import type { Row } from "../analysis";
import type { Line } from "../lines";

/** Whole units, unless the sum that it is part of (`like`) is small. */
export const money = (amount: number, currency: string, like = amount): string =>
  Math.abs(like) < 1000
    ? formatMoney(amount, currency, like)
    : formatMoney(Math.round(amount) || 0, currency, 10).replace(/\.00(?!\d)/, "");

export const signedMoney = (amount: number, currency: string, like = amount): string =>
  `${amount > 0 ? "+" : ""}${money(amount, currency, like)}`;

export const sharesOf = (quantity: number): string =>
  `${formatQuantity(Math.abs(quantity))} ${Math.abs(quantity) === 1 ? "share" : "shares"}`;

export function symbolsOf(lines: Pick<Line, "holding">[]): string {
  const symbols = lines.map(({ holding }) => holding.symbol);
  return someOf(symbols.slice(0, 5), symbols.length);
}

/** How often a loss at a level of confidence, in percent, is passed. */
export const tailChance = (confidence: number): string => `${100 - confidence}% chance`;

export const whyLeftOut = ({ problem, lacks }: Row): string =>
  problem ? `Left out. ${problem}` : lacks ? `Left out: ${leftOut[lacks]}` : "";
