import { batch } from "@preact/signals";
import { useState } from "preact/hooks";
import { otherImportNamed } from "../../store/imported";
import { FormDialog } from "../../ui/Dialog";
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

/** Let the user name a symbol, since many downloads don't and a portfolio finds prices by name. */
export function Rename({ symbol }: { symbol: string }) {
  const [typed, setTyped] = useState<string>();
  const name = typed?.trim() ?? "";
  const taken = otherImportNamed(name, symbol)?.symbol;
  function save() {
    if (!name) throw new Error("Type a symbol or a name.");
    if (name !== symbol) void rename(symbol, taken ?? name);
  }
  return (
    <>
      <button type="button" class="link" onClick={() => setTyped(symbol)}>
        Rename
      </button>
      {typed !== undefined && (
        <FormDialog
          title="Rename these prices"
          saveLabel={taken && `Replace ${taken}`}
          onSave={save}
          onClose={() => setTyped(undefined)}
        >
          <label class="field">
            <span>Their symbol, by which your portfolio finds them</span>
            <input
              value={typed}
              maxLength={40}
              autocomplete="off"
              autocapitalize="characters"
              autofocus
              onInput={(event) => setTyped(event.currentTarget.value)}
              onFocus={(event) => event.currentTarget.select()}
            />
          </label>
          {taken && (
            <p class="notice warn" role="status">
              You already have prices called “{taken}”. If they are of this security, the two are joined. If
              not, they are deleted with their star and plans. You can undo either.
            </p>
          )}
        </FormDialog>
      )}
    </>
  );
}
