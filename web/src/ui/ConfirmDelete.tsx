import { Button } from "./Button";
import { Dialog } from "./Dialog";

interface Props {
  title: string;
  children: string;
  onDelete: () => void;
  onClose: () => void;
}

export function ConfirmDelete({ title, children, onDelete, onClose }: Props) {
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      <Button kind="danger" onClick={() => (onClose(), onDelete())}>
        Delete
      </Button>
    </Dialog>
  );
}
