import { isUndoing, lastChange, undo } from "../store/undo";
import { Icon } from "../ui/Icon";

const dismiss = () => (lastChange.value = undefined);

addEventListener("hashchange", dismiss);

/** Says what was last replaced or deleted, in any view, with the way back. */
export function UndoToast() {
  const change = lastChange.value;
  return change ? (
    <p class="toast row" role="status">
      <span>{change.label}</span>
      <button type="button" class="button" onClick={() => (dismiss(), undo(change.undoKey))}>
        {isUndoing(change.label) ? "Redo" : "Undo"}
      </button>
      <button type="button" class="button quiet" aria-label="Dismiss" onClick={dismiss}>
        <Icon name="close" />
      </button>
    </p>
  ) : null;
}
