import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, type ButtonProps, IconButton } from "./Button";
import { useForm } from "./useForm";

interface Props {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** A modal dialog, which is open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => void setTimeout(() => opener?.focus({ preventScroll: true }));
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClose}>
      <div class="stack">
        <div class="row spread">
          <h2 id={heading}>{title}</h2>
          <IconButton icon="close" label="Close" onClick={onClose} />
        </div>
        {children}
      </div>
    </dialog>
  );
}

/** A button that opens a dialog, which `dialog` makes from the way to close it. */
export function DialogButton({
  dialog,
  ...button
}: ButtonProps & { dialog: (onClose: () => void) => ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}

interface FormProps extends Props {
  /** Takes the form's fields. If it throws, the dialog stays open and shows the message. */
  onSave: (fields: Record<string, string>) => unknown;
  saveLabel?: string;
  /** The way to remove what was saved earlier, if anything was. */
  remove?: { label: string; onClick: () => unknown };
}

/** A dialog with a form, which closes once it is saved. */
export function FormDialog({ title, onClose, onSave, saveLabel = "Save", remove, children }: FormProps) {
  const { onSubmit, problem } = useForm((fields) => (onSave(fields), onClose()));
  const save = <button class="button primary">{saveLabel}</button>;
  return (
    <Dialog title={title} onClose={onClose}>
      <form class="stack" onSubmit={onSubmit} noValidate>
        {children}
        {problem}
        {remove ? (
          <div class="pair">
            {save}
            <Button kind="danger" onClick={() => (remove.onClick(), onClose())}>
              {remove.label}
            </Button>
          </div>
        ) : (
          save
        )}
      </form>
    </Dialog>
  );
}
