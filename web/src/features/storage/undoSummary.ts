/** What undoing a change would bring back, so that changes with one label can be told apart. */
import { someOf } from "../../prices/messages";
import type { Prices } from "../../prices/prices";
import type { Holding } from "../../risk/holdings";
import type { SavedPlan } from "../../store/plans";
import type { UndoEntry } from "../../store/undo";
import { formatDay, formatMoney, formatQuantity, plural } from "../../ui/format";

const NAMED = 4;

const listed = (items: string[]): string => someOf(items.slice(0, NAMED), items.length);

export function undoSummary({ before, wholeTables = [] }: UndoEntry): string {
  const valuesIn = <T>(name: string) =>
    before.flatMap(({ table, value }) => (table === name && value ? [value as T] : []));
  const histories = valuesIn<Prices>("prices").map(
    ({ symbol, days }) => `${symbol} (${plural(days.length, "day")} to ${formatDay(days[days.length - 1])})`,
  );
  const plans = valuesIn<SavedPlan>("plans").map(
    ({ stop, target }) => `a stop of ${formatMoney(stop)} with a target of ${formatMoney(target)}`,
  );
  const held = valuesIn<Holding>("holdings").map(
    ({ symbol, quantity }) => `${formatQuantity(quantity)} ${symbol}`,
  );
  const portfolio = held.length ? `a portfolio of ${listed(held)}` : "an empty portfolio";
  const parts = [listed(histories), listed(plans), held.length || wholeTables.length ? portfolio : ""];
  return parts.some(Boolean) ? `Brings back ${parts.filter(Boolean).join("; ")}.` : "";
}
