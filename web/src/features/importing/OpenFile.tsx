import { useState } from "preact/hooks";
import { FileButton } from "../../ui/FileButton";
import { Icon } from "../../ui/Icon";
import { useAsync } from "../../ui/useAsync";
import { useDrop } from "../../ui/useDrop";
import { importFiles, importing } from "./importer";
import "./importing.css";

/** The ways in for the user's own prices: choose, drop or paste. One on a page. */
export function OpenFile({ symbol = "" }: { symbol?: string }) {
  const open = (files: File[]) => importFiles(files, {}, symbol);
  const isOver = useDrop(open);
  const [isPasting, setPasting] = useState(false);
  const needsDialog = isPasting || ["asking", "choosing"].includes(importing.value.stage);
  const { latest: dialogs } = useAsync(() => (needsDialog ? import("./dialogs") : undefined), [needsDialog]);
  return (
    <>
      <FileButton pick="files" onFiles={open}>
        <span>
          Open<span class="rest"> a file</span>
        </span>
      </FileButton>
      <button type="button" class="button" aria-label="Paste a table" onClick={() => setPasting(true)}>
        <Icon name="paste" />
        <span>
          Paste<span class="rest"> a table</span>
        </span>
      </button>
      {isOver && <div class="drop-here">Drop your price file. It stays on this device.</div>}
      {dialogs && isPasting && <dialogs.Paste symbol={symbol} onClose={() => setPasting(false)} />}
      {dialogs && <dialogs.Questions />}
    </>
  );
}
