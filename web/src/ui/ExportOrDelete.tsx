import { Icon } from "./Icon";

interface Props {
  /** What a screen reader hears after each verb. */
  name: string;
  /** What is shown after each verb. Without it, the buttons are icons alone. */
  suffix?: string;
  onExport: () => void;
  onDelete: () => void;
}

/** The two buttons beside anything that is kept on this device. */
export function ExportOrDelete({ name, suffix, onExport, onDelete }: Props) {
  const label = (verb: string) => suffix !== undefined && `${verb} ${suffix}`.trim();
  return (
    <>
      <button type="button" class="button quiet" aria-label={`Export ${name}`} onClick={onExport}>
        <Icon name="download" />
        {label("Export")}
      </button>
      <button type="button" class="button quiet" aria-label={`Delete ${name}`} onClick={onDelete}>
        <Icon name="trash" />
        {label("Delete")}
      </button>
    </>
  );
}
