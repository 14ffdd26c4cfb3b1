import { Icon } from "./Icon";

interface Props {
  /** What a screen reader hears after each verb. */
  subject: string;
  /** What is shown after each verb. Without it, the buttons are icons alone. */
  shown?: string;
  onExport: () => void;
  onDelete: () => void;
}

/** The two buttons beside anything that is kept on this device. */
export function ExportOrDelete({ subject, shown, onExport, onDelete }: Props) {
  const label = (verb: string) => shown !== undefined && `${verb} ${shown}`.trim();
  return (
    <>
      <button type="button" class="button quiet" aria-label={`Export ${subject}`} onClick={onExport}>
        <Icon name="download" />
        {label("Export")}
      </button>
      <button type="button" class="button quiet" aria-label={`Delete ${subject}`} onClick={onDelete}>
        <Icon name="trash" />
        {label("Delete")}
      </button>
    </>
  );
}
