/** What the options screen says of a verdict, an amount and a rate. */
import type { Assumptions } from "../../forecasts/answers/assumptions";
import type { Interest } from "../../forecasts/answers/interest";
import type { Strategy } from "../../forecasts/answers/strategy";
import type { ChainDoubt } from "../../forecasts/chains/expiry";
import { dayOf, formatDay, formatMoney, formatRate } from "../../ui/format";

export const VERDICTS = { overpriced: "Overpriced", fair: "Fairly priced", underpriced: "Underpriced" };

/** Short enough for a row of the chain. */
export const DOUBTS: Record<ChainDoubt, string> = {
  impossible: "Off quote",
  farStrike: "Too far",
  guess: "Unsure",
  dividendDays: "Unsure",
  noQuote: "No quote",
  crossed: "Crossed",
  stale: "Stale",
  otherDay: "Old prices",
};

export function explainDoubt(doubt: ChainDoubt, { interest, dividendYield }: Assumptions): string {
  const guessed = [
    interest.basis !== "typed" && "the interest rate",
    dividendYield === undefined && "the dividend yield",
  ];
  return {
    impossible: "That is less than exercising it pays. Check the kind, the strike and the price now.",
    farStrike:
      "There is under a 1% chance of ending this far off. Crashes and takeovers price such a strike, so our fair value is likely too low.",
    guess: `The verdict depends on a guess. Give ${guessed.filter(Boolean).join(" and ")} under Assumptions.`,
    dividendDays:
      "The day on which a dividend falls could explain this premium. Give its implied volatility.",
    noQuote: "The chain has no bid for it, or no price at all.",
    crossed: "The chain's bid is above its ask.",
    stale: "The chain's quote looks out of date.",
    otherDay: "The chain and the prices are too many days apart for so near an expiry.",
  }[doubt];
}

export function describeInterest({ rate, basis, date }: Interest): string {
  const words = `${formatRate(rate)} interest`;
  if (basis === "typed") return words;
  if (!date) return `${words}, a guess`;
  return `${words}, the rate of ${formatDay(dayOf(date))}${basis === "guess" ? " and so a guess for this date" : ""}`;
}

/** An amount for the whole position, with cents where it is small enough for them to matter. */
export function amountOf({ currency }: Strategy, amount: number): string {
  if (amount === Infinity) return "Unlimited";
  const size = Math.abs(amount);
  const written = formatMoney(size >= 1000 ? Math.round(amount) : amount, currency, size < 0.1 ? size : 10);
  return written.replace(/\.00\b/, "");
}

/** `$90 credit` or `$120 debit`. */
export const netOf = (strategy: Strategy, cost: number): string =>
  `${amountOf(strategy, Math.abs(cost))} ${cost < 0 ? "credit" : "debit"}`;
