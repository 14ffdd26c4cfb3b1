import type { Prices } from "../../prices/prices";
import { formatDay, formatMoney } from "../../ui/format";
import type { PlanOutcome } from "../../store/planOutcome";

function unseenInWords(unseen: number[]): string {
  const [first, last] = [unseen[0], unseen[unseen.length - 1]].map((day) => formatDay(day, { year: false }));
  const days = unseen.length > 1 ? `${unseen.length} trading days between ${first} and ${last}` : first;
  return `There are no prices for ${days}, so a touch then would not show.`;
}

export function outcomeInWords(outcome: PlanOutcome, { security: { currency } }: Prices): string {
  const day = formatDay(outcome.day, { year: false });
  const [stop, target] = [outcome.stop, outcome.target].map((price) => formatMoney(price, currency));
  const gap = outcome.unseen.length > 0;
  const sentence = {
    open: `Your stop of ${stop} and target of ${target} are untouched ${gap ? "on the days that are here, up to" : "as of"} ${day}.`,
    stop: `Your stop of ${stop} was touched on ${day}.`,
    target: `Your target of ${target} was touched on ${day}.`,
    both: `Your stop of ${stop} and your target of ${target} were both touched on ${day}.`,
    ended: `Your plan ended on ${day}, with neither ${stop} nor ${target} touched${gap ? " on the days that are here" : ""}.`,
  }[outcome.state];
  return gap ? `${sentence} ${unseenInWords(outcome.unseen)}` : sentence;
}
