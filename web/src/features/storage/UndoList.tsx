import { someOf } from "../../prices/messages";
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
import { Icon } from "../../ui/Icon";
import { undoSummary } from "./undoSummary";

const LABELS_NAMED = 2;
const TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

const stored = collection<UndoEntry>(UNDO_TABLE, isUndoEntry);

function Entry({ id, entries }: { id: string; entries: ReadonlyMap<string, UndoEntry> }) {
  const entry = entries.get(id) as UndoEntry;
  const later = undoneWith(id, entries)
    .slice(1)
    .map((key) => `“${entries.get(key)?.label}”`);
  return (
    <li>
      <div>
        {entry.label} <span class="muted small">{TIME.format(new Date(id.split(" ")[0]))}</span>
        <p class="muted small">
          {undoSummary(entry)}{" "}
          {later.length > 0 && `Also undoes ${someOf(later.slice(0, LABELS_NAMED), later.length)}.`}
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
