import { collection } from "../../store/collection";
import { isReplacement, MOST_UNDOS, type Replacement, undo, UNDO_TABLE } from "../../store/undo";
import { dayOf, formatDay } from "../../ui/format";
import { Icon } from "../../ui/Icon";

const replacements = collection<Replacement>(UNDO_TABLE, isReplacement);

/** The changes that can still be undone, the latest first. */
export function Replaced() {
  const latest = [...(replacements.items.value ?? [])].sort(([a], [b]) => b.localeCompare(a));
  if (!latest.length) return null;
  return (
    <section class="card stack tight" aria-label="Changes that you can undo">
      <h2>Changes that you can undo</h2>
      <p class="muted small">What the last {MOST_UNDOS} changes replaced stays here until you delete it.</p>
      <ul class="entries">
        {latest.map(([key, { label }]) => (
          <li key={key}>
            <span>
              {label} <span class="muted small">{formatDay(dayOf(key))}</span>
            </span>
            <button type="button" class="button" aria-label={`Undo: ${label}`} onClick={() => undo(key)}>
              Undo
            </button>
            <button
              type="button"
              class="button quiet"
              aria-label={`Delete what this replaced: ${label}`}
              onClick={() => replacements.change([], [key])}
            >
              <Icon name="trash" />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
