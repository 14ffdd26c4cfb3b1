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
import { plural } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { undoSummary } from "./undoSummary";

const TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

const stored = collection<UndoEntry>(UNDO_TABLE, isUndoEntry);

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
      <button type="button" class="button" aria-label={`Undo: ${entry.label}`} onClick={() => undo(id)}>
        Undo
      </button>
      <button
        type="button"
        class="button quiet"
        aria-label={`Delete what this replaced: ${entry.label}`}
        onClick={() => stored.change([], [id])}
      >
        <Icon name="trash" />
      </button>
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
