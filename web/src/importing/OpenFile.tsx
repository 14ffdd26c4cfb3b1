import { useEffect, useState } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { useAsync } from "../ui/useAsync";
import { importFiles, importing } from "./importer";
import "./importing.css";

/** Take files dropped anywhere on the page. True while some are held over it. */
function useDrop(): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          handle(event);
        },
        listening,
      );
    on("dragover", () => setOver(true));
    on("dragleave", (event) => event.relatedTarget || setOver(false));
    on("drop", (event) => {
      setOver(false);
      void importFiles([...(event.dataTransfer?.files ?? [])]);
    });
    return () => listening.abort();
  }, []);
  return isOver;
}

/** The ways in for the user's own prices: choose, drop or paste. One on a page. */
export function OpenFile({ symbol = "" }: { symbol?: string }) {
  const isOver = useDrop();
  const [isPasting, setPasting] = useState(false);
  const needsDialog = isPasting || ["asking", "choosing"].includes(importing.value.stage);
  const { latest: dialogs } = useAsync(() => (needsDialog ? import("./dialogs") : undefined), [needsDialog]);
  return (
    <>
      <label class="button">
        <Icon name="upload" />
        Open a file
        <input
          class="visually-hidden"
          type="file"
          multiple
          onChange={({ currentTarget: input }) => {
            void importFiles([...(input.files ?? [])]);
            input.value = ""; // so that the same file can be chosen again
          }}
        />
      </label>
      <button type="button" class="button" onClick={() => setPasting(true)}>
        <Icon name="paste" />
        Paste a table
      </button>
      {isOver && <div class="drop-here">Drop your price file. It stays on this device.</div>}
      {dialogs && isPasting && <dialogs.Paste symbol={symbol} onClose={() => setPasting(false)} />}
      {dialogs && <dialogs.Questions />}
    </>
  );
}
