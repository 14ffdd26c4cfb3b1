import { batch } from "@preact/signals";
import { useState } from "preact/hooks";
import { otherImportNamed } from "../../store/imported";
import { Field } from "../../ui/Field";
import { DialogButton, FormDialog } from "../../ui/Dialog";
import { setParams } from "../../navigation/route";
import { doneWith, importState } from "../../importing/status";

async function rename(symbol: string, name: string) {
  importState.value = { stage: "reading", name: symbol };
  const done = await import("../../store/editing")
    .then(({ renameImport }) => renameImport(symbol, name))
    .then(
      (written) => doneWith(written.note ? [written.note] : [], written),
      (error: Error) => ({ stage: "failed" as const, message: error.message }),
    );
  batch(() => {
    if (done.stage === "done") setParams({ symbol: name, from: "file" }, { replace: true });
    importState.value = done;
  });
}

function RenameForm({ symbol, onClose }: { symbol: string; onClose: () => void }) {
  const [typed, setTyped] = useState(symbol);
  const name = typed.trim();
  const taken = otherImportNamed(name, symbol)?.symbol;
  function save() {
    if (!name) throw new Error("Type a symbol or a name.");
    if (name !== symbol) void rename(symbol, taken ?? name);
  }
  return (
    <FormDialog
      title="Rename these prices"
      saveLabel={taken && `Replace ${taken}`}
      onSave={save}
      onClose={onClose}
    >
      <Field
        label="Their symbol, by which your portfolio finds them"
        value={typed}
        maxLength={40}
        autocapitalize="characters"
        autofocus
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      {taken && (
        <p class="notice warn" role="status">
          You already have prices called “{taken}”. If they are of this security, the two are joined. If not,
          they are deleted with their star and plans. You can undo either.
        </p>
      )}
    </FormDialog>
  );
}

/** Let the user name a symbol, since many downloads don't and a portfolio finds prices by name. */
export const Rename = ({ symbol }: { symbol: string }) => (
  <DialogButton kind="link" dialog={(onClose) => <RenameForm {...{ symbol, onClose }} />}>
    Rename
  </DialogButton>
);
