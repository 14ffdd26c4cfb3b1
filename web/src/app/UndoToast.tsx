import { isUndoing, lastChange, undo } from "../store/undo";
import { Button, IconButton } from "../ui/Button";

const dismiss = () => (lastChange.value = undefined);

addEventListener("hashchange", dismiss);

/** Says what was last replaced or deleted, in any view, with the way back. */
export function UndoToast() {
  const change = lastChange.value;
  return change ? (
    <p class="toast row" role="status">
      <span>{change.label}</span>
      <Button onClick={() => (dismiss(), undo(change.undoKey))}>
        {isUndoing(change.label) ? "Redo" : "Undo"}
      </Button>
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </p>
  ) : null;
}
