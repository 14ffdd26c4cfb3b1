import { collection } from "../../store/collection";
import {
  isUndoEntry,
  MOST_UNDOS,
  undo,
  UNDO_TABLE,
  undoableKeys,
  type UndoEntry,
  undoneWith,
} from "../../store/undo";
import { someOf } from "../../prices/messages";
import type { Prices } from "../../prices/prices";
import type { Holding } from "../../risk/holdings";
import type { SavedPlan } from "../../store/plans";
import { Button, IconButton } from "../../ui/Button";
import { formatDay, formatMoney, formatQuantity, plural } from "../../ui/format";

const TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

const stored = collection<UndoEntry>(UNDO_TABLE, isUndoEntry);

const NAMED = 4;

const listed = (items: string[]): string => someOf(items.slice(0, NAMED), items.length);

/** Say what undoing a change would bring back, so that changes with one label can be told apart. */
function undoSummary({ before, wholeTables = [] }: UndoEntry): string {
  const valuesIn = <T,>(name: string) =>
    before.flatMap(({ table, value }) => (table === name && value ? [value as T] : []));
  const histories = valuesIn<Prices>("prices").map(
    ({ symbol, days }) => `${symbol} (${plural(days.length, "day")} to ${formatDay(days[days.length - 1])})`,
  );
  const plans = valuesIn<SavedPlan[]>("plans")
    .flat()
    .map(({ stop, target }) => `a stop of ${formatMoney(stop)} with a target of ${formatMoney(target)}`);
  const held = valuesIn<Holding>("holdings").map(
    ({ symbol, quantity }) => `${formatQuantity(quantity)} ${symbol}`,
  );
  const portfolio = held.length ? `a portfolio of ${listed(held)}` : "an empty portfolio";
  const parts = [listed(histories), listed(plans), held.length || wholeTables.length ? portfolio : ""];
  return parts.some(Boolean) ? `Brings back ${parts.filter(Boolean).join("; ")}.` : "";
}

function Entry({ id, entries }: { id: string; entries: ReadonlyMap<string, UndoEntry> }) {
  const entry = entries.get(id) as UndoEntry;
  const later = undoneWith(id, entries).length - 1;
  return (
    <li>
      <div>
        {entry.label}
        <p class="muted small">
          {TIME.format(new Date(id.split(" ")[0]))}. {undoSummary(entry)}{" "}
          {later > 0 && `Also undoes ${plural(later, "later change")} to the same things.`}
        </p>
      </div>
      <Button aria-label={`Undo: ${entry.label}`} onClick={() => undo(id)}>
        Undo
      </Button>
      <IconButton
        icon="trash"
        label={`Delete what this replaced: ${entry.label}`}
        onClick={() => stored.change([], [id])}
      />
    </li>
  );
}

/** The changes that can still be undone, the latest first. */
export function UndoList() {
  const entries = stored.items.value;
  if (!entries?.size) return null;
  return (
    <section class="card stack tight" aria-label="Changes that you can undo">
      <h2>Changes that you can undo</h2>
      <p class="muted small">
        What the last {MOST_UNDOS} changes of each kind replaced stays here until you delete it.
      </p>
      <ul class="entries">
        {undoableKeys(entries).map((key) => (
          <Entry key={key} id={key} entries={entries} />
        ))}
      </ul>
    </section>
  );
}
