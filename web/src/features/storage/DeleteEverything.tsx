import { setChain } from "../../widgets/importing/chains";
import { deleteEverything } from "../../store/database";
import { lastChange } from "../../store/undo";
import { deviceSettings } from "../../support/deviceSettings";
import { DialogButton } from "../../ui/Dialog";
import { ConfirmDelete } from "../../ui/ConfirmDelete";
import { importState } from "../../importing/status";

async function deleteAndTell(): Promise<void> {
  lastChange.value = undefined;
  setChain();
  for (const key of Object.keys(deviceSettings() ?? {}))
    if (key.startsWith("tickercast.")) deviceSettings()?.removeItem(key);
  const note = (await deleteEverything())
    ? "Everything that this browser kept for the site is deleted."
    : "This browser refused the change. Clear this site's data in its settings.";
  importState.value = { stage: "done", notes: [note] };
  scrollTo(0, 0);
}

const confirm = (onClose: () => void) => (
  <ConfirmDelete title="Delete everything?" onDelete={deleteAndTell} onClose={onClose}>
    This removes your prices, holdings, plans, stars, typed figures and keys from this browser, with the
    copies kept for undoing. Only a backup can bring them back.
  </ConfirmDelete>
);

export function DeleteEverything() {
  return (
    <div>
      <DialogButton kind="danger" dialog={confirm}>
        Delete everything
      </DialogButton>
    </div>
  );
}
