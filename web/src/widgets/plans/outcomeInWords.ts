/** Says how a plan stands. */
import type { Prices } from "../../prices/prices";
import type { PlanOutcome } from "../../store/planOutcome";
import { formatMoney, formatNumber, formatQuantity, formatShortDay } from "../../ui/format";

const signed = (value: number, text: string): string => (value > 0 ? `+${text}` : text);

export const profitInWords = (profit: number, currency: string): string =>
  signed(profit, formatMoney(profit, currency, 100));

/** A result in multiples of the risk: `+1.5R`. */
export const multipleInWords = (multiple: number): string =>
  signed(multiple, `${formatNumber(multiple, 2)}R`);

/** `Buy 50 at $104.00` */
export function orderInWords({ isShort, shares, entry }: PlanOutcome, { security }: Prices): string {
  const size = shares ? ` ${formatQuantity(Number(shares.toPrecision(7)))}` : "";
  return `${isShort ? "Short" : "Buy"}${size} at ${formatMoney(entry, security.currency)}`;
}

/** What daily prices can't tell of it, if anything. */
export function doubtsInWords({ state, unseen, unclear }: PlanOutcome): string {
  const [first, last] = [unseen[0], unseen[unseen.length - 1]];
  const days = () =>
    unseen.length > 1
      ? `${unseen.length} trading days between ${formatShortDay(first)} and ${formatShortDay(last)}`
      : formatShortDay(first);
  const doubts = [
    state === "both" && "The day's prices don't show which came first, so it counts as the stop.",
    unclear && `The low or high of ${formatShortDay(unclear)} may have come before the trade or during it.`,
    unseen.length > 0 && `There are no prices for ${days()}, so a touch then would not show.`,
  ];
  return doubts.filter(Boolean).join(" ");
}

function resultInWords({ state, profit, currency, multiple }: PlanOutcome): string {
  if (Number.isNaN(multiple)) return "";
  // In words, since a line may break between a minus and its amount.
  const amount = `a ${profit < 0 ? "loss" : "gain"} of ${formatMoney(Math.abs(profit), currency, 100)}`;
  const result = Number.isNaN(profit)
    ? multipleInWords(multiple)
    : `${amount} (${multipleInWords(multiple)})`;
  return `That is ${result}${state === "open" ? " so far" : ""}.`;
}

export function outcomeInWords(outcome: PlanOutcome, { security: { currency } }: Prices): string {
  const day = formatShortDay(outcome.day);
  const [entry, stop, target, price] = [outcome.entry, outcome.stop, outcome.target, outcome.price].map(
    (each) => formatMoney(each, currency, outcome.entry),
  );
  const gap = price === stop || price === target ? "" : `, in a gap to ${price}`;
  const sentence = {
    waiting: `Your entry of ${entry} is not reached as of ${day}, at ${price}.`,
    open: `Your stop of ${stop} and target of ${target} are untouched as of ${day}, at ${price}.`,
    stop: `Your stop of ${stop} was touched on ${day}${gap}.`,
    target: `Your target of ${target} was touched on ${day}${gap}.`,
    both: `Your stop of ${stop} and your target of ${target} were both touched on ${day}.`,
    ended: `Your plan ended on ${day} at ${price}, with neither ${stop} nor ${target} touched.`,
    missed: `Your plan ended on ${day}, and its entry of ${entry} was never reached.`,
    closed: `You closed it on ${day} at ${price}.`,
  }[outcome.state];
  return [sentence, resultInWords(outcome), doubtsInWords(outcome)].filter(Boolean).join(" ");
}
