import { Button } from "./Button";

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
      <Button kind="quiet" icon="download" aria-label={`Export ${name}`} onClick={onExport}>
        {label("Export")}
      </Button>
      <Button kind="quiet" icon="trash" aria-label={`Delete ${name}`} onClick={onDelete}>
        {label("Delete")}
      </Button>
    </>
  );
}
