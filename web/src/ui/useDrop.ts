import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Take files dropped anywhere on the page, and tables pasted outside any box. True while a file is held over it. */
export function useDrop(onFiles: (files: File[]) => void): boolean {
  const [isOver, setOver] = useState(false);
  const latest = useRef(onFiles);
  latest.current = onFiles;
  useLayoutEffect(() => {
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
      if (event.dataTransfer?.files.length) latest.current([...event.dataTransfer.files]);
    });
    addEventListener(
      "paste",
      ({ target, clipboardData }) => {
        const text = clipboardData?.getData("text/plain") ?? "";
        if (text.trim().includes("\n") && !(target as Element).closest("input, textarea, dialog"))
          latest.current([new File([text], "Pasted table.txt")]);
      },
      listening,
    );
    return () => listening.abort();
  }, []);
  return isOver;
}
