import { isUndoing, lastChange, undo } from "../store/undo";
import { IconButton } from "../ui/Icon";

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
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </p>
  ) : null;
}
