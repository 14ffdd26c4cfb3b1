import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { FileButton } from "../../ui/FileButton";
import { useAsync } from "../../ui/useAsync";
import type { Pasted } from "./dialogs";
import { importFiles, stopImporting } from "./importer";

/** The buttons that bring in the user's own prices. `sought` names a file that names no symbol. */
export function OpenFile({ sought = "" }: { sought?: string }) {
  const [pasting, setPasting] = useState<Pasted>();
  const { latest: dialogs } = useAsync(() => pasting && import("./dialogs"), [pasting]);

  function use(pasted: Pasted) {
    setPasting(undefined);
    const file = new File([pasted.table], `${pasted.name.trim() || "Pasted table"}.txt`);
    void importFiles([file], { edit: () => (stopImporting(), setPasting(pasted)) });
  }

  return (
    <>
      <FileButton pick="files" onFiles={(files) => importFiles(files, { sought })}>
        <span>
          Open<span class="rest"> a file</span>
        </span>
      </FileButton>
      <Button icon="paste" aria-label="Paste a table" onClick={() => setPasting({ table: "", name: sought })}>
        <span>
          Paste<span class="rest"> a table</span>
        </span>
      </Button>
      {dialogs && pasting && <dialogs.Paste {...pasting} onUse={use} onClose={() => setPasting(undefined)} />}
    </>
  );
}
