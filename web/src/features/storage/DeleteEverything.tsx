import { useState } from "preact/hooks";
import { setChain } from "../../widgets/importing/chains";
import { deleteEverything } from "../../store/database";
import { lastChange } from "../../store/undo";
import { deviceSettings } from "../../support/deviceSettings";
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

export function DeleteEverything() {
  const [isAsking, setAsking] = useState(false);
  return (
    <div>
      <button type="button" class="button danger" onClick={() => setAsking(true)}>
        Delete everything
      </button>
      {isAsking && (
        <ConfirmDelete title="Delete everything?" onDelete={deleteAndTell} onClose={() => setAsking(false)}>
          This removes your prices, holdings, plans, stars, typed figures and keys from this browser, with the
          copies kept for undoing. Only a backup can bring them back.
        </ConfirmDelete>
      )}
    </div>
  );
}
